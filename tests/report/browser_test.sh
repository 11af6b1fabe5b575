#!/usr/bin/env bash
# Usage: browser_test.sh SAMPLE_PAGE_PROGRAM. Opens the page in Chromium, light and dark.
set -euo pipefail

browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)
if [[ -z $browser ]] || ! "$browser" --version >/dev/null 2>&1; then
  echo "skipped: no working chromium on PATH"
  exit 77
fi

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$1" >"$folder/page.html"
cp "$(dirname "$0")/browser_test.html" "$folder"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --allow-file-access-from-files --user-data-dir="$folder/profile")
((EUID != 0)) || flags+=(--no-sandbox)

declare -A blinkScheme=([dark]=0 [light]=1)
for scheme in light dark; do
  results=$("$browser" "${flags[@]}" --blink-settings=preferredColorScheme="${blinkScheme[$scheme]}" \
    --dump-dom "file://$folder/browser_test.html?$scheme" 2>"$folder/log" | grep -E '^(ok: |FAILED: |finished$)' || true)
  echo "$results"
  if [[ $results == *FAILED* || $results != *finished ]]; then
    tail "$folder/log"
    exit 1
  fi
done
