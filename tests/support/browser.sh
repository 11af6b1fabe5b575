# shellcheck shell=bash
# Source this to have `browse PROFILE_FOLDER FLAG... URL`, which prints the page's DOM. Skips the test without Chromium.
browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)
if [[ -z $browser ]] || ! "$browser" --version >/dev/null 2>&1; then
  echo "skipped: no working chromium on PATH"
  exit 77
fi

browse() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --allow-file-access-from-files --user-data-dir="$1")
  ((EUID != 0)) || flags+=(--no-sandbox)
  "$browser" "${flags[@]}" --dump-dom "${@:2}"
}
