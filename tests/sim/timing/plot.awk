# Draws lines of "job way measured estimated" as a scatter plot, from 1 microsecond to 10 milliseconds.
function along(milliseconds) { return 100 * (log(milliseconds) / log(10) + 3) }
function x(milliseconds) { return 70 + along(milliseconds) }
function y(milliseconds) { return 420 - along(milliseconds) }

BEGIN {
  print "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 500 470' width='500' font-family='sans-serif' font-size='12'>"
  print "<rect width='500' height='470' fill='white'/>"
  split("1 µs,10 µs,100 µs,1 ms,10 ms", labels, ",")
  for (i = 1; i <= 5; ++i) {
    at = 10 ^ (i - 4)
    printf "<path d='M%.0f 20V420M70 %.0fH470' stroke='#ddd'/>\n", x(at), y(at)
    printf "<text x='%.0f' y='438' text-anchor='middle'>%s</text>\n", x(at), labels[i]
    printf "<text x='64' y='%.0f' text-anchor='end'>%s</text>\n", y(at) + 4, labels[i]
  }
  print "<text x='270' y='460' text-anchor='middle'>measured on the GPU</text>"
  print "<text transform='translate(14 220) rotate(-90)' text-anchor='middle'>estimated by the simulator</text>"
  print "<path d='M70 420L470 20' stroke='#555'/>"
  margin = along(0.0016)
  printf "<path d='M70 %.1fL%.1f 20M%.1f 420L470 %.1f' stroke='#999' stroke-dasharray='4'/>\n", 420 - margin, 470 - margin, 70 + margin, 20 + margin
}

{ printf "<circle cx='%.1f' cy='%.1f' r='3' fill='#1f6feb' fill-opacity='0.6'><title>%s %s</title></circle>\n", x($3), y($4), $1, $2 }

END { print "</svg>" }
