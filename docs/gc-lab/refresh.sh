#!/usr/bin/env bash
# Runs every "$ command" of gc-lab.md again, puts its output in place, and takes the pictures.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go -C "$here/../.." build -o "$scratch/quartz" ./cmd/quartz
cp "$here/../../examples/fibonacci.qz" "$scratch"
cd "$scratch"

is_output=false
while IFS= read -r line; do
    if [[ $line == '$ '* ]]; then
        is_output=true
        printf '%s\n' "$line"
        PATH=$scratch:$PATH bash -c "${line#'$ '}" 2>&1 </dev/null | sed '/^round [0-9]/d'
    elif [[ $line == '```' ]] || ! $is_output; then
        is_output=false
        printf '%s\n' "$line"
    fi
done <"$here/../gc-lab.md" >page.md
cp page.md "$here/../gc-lab.md"

picture() {
    chromium --headless --no-sandbox --hide-scrollbars --user-data-dir=profile --window-size="1200,$2" \
        --screenshot="$here/$1.png" "$1.html" >/dev/null 2>&1
}
picture scale 980
picture report 1022
