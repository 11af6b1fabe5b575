# Reads lines of "job way measured estimated error", in the order of their errors.
{
  job[NR] = $1; way[NR] = $2; measured[NR] = $3; estimated[NR] = $4; error[NR] = $5
  if ($4 < 1.6 * $3 && $3 < 1.6 * $4) ++within
  if ($4 > 1.4 * $3 || $3 > 1.4 * $4) printf "%s %s: measured %.4f ms, and %.2f times that estimated\n", $1, $2, $3, $4 / $3
}

# Returns how many pairs of ways to do one job, which differ by this factor on the GPU, are estimated in the wrong order.
function wrongPairs(factor,    slow, fast, pairs, wrong) {
  for (slow = 1; slow <= NR; ++slow) {
    for (fast = 1; fast <= NR; ++fast) {
      if (job[slow] != job[fast] || measured[slow] < factor * measured[fast]) continue
      ++pairs
      if (estimated[slow] > estimated[fast]) continue
      ++wrong
      printf "  %s: %s is %.2f times as slow as %s, but not by the estimate\n", job[slow], way[slow], measured[slow] / measured[fast], way[fast]
    }
  }
  printf "%d of %d pairs that differ by %.1f times are in the right order\n", pairs - wrong, pairs, factor
  return wrong
}

END {
  median = (error[int((NR + 1) / 2)] + error[int(NR / 2) + 1]) / 2
  printf "median error %.1f%%; %d of %d within a factor of 1.6\n", 100 * median, within, NR
  wrongPairs(1.1)
  wrong = wrongPairs(1.5)
  exit NR == 0 || median > 0.2 || within < 0.9 * NR || wrong > 0
}
