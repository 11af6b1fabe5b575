#!/usr/bin/env bash
# Usage: browser_test.sh SAMPLE_PAGE_PROGRAM. Opens the page in Chromium, light and dark.
set -euo pipefail

# shellcheck source=tests/support/browser.sh
source "$(dirname "$0")/../../support/browser.sh"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$1" >"$folder/page.html"
cp "$(dirname "$0")/browser_test.html" "$folder"

declare -A blinkScheme=([dark]=0 [light]=1)
for scheme in light dark; do
  results=$(browse "$folder/profile" --blink-settings=preferredColorScheme="${blinkScheme[$scheme]}" \
    "file://$folder/browser_test.html?$scheme" 2>"$folder/log" | grep -E '^(ok: |FAILED: |finished$)' || true)
  echo "$results"
  if [[ $results == *FAILED* || $results != *finished ]]; then
    tail "$folder/log"
    exit 1
  fi
done
