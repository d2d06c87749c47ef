#!/usr/bin/env bash
# Writes the job's summary, marks the lines, and exits as `loopyd check` does.
set -euo pipefail
loopyd=$GITHUB_ACTION_PATH/../../../bin/loopyd

# With `=`, and paths after `./`, no input can be read as a flag.
arguments=("--base=$INPUT_BASE" "--waive=${INPUT_WAIVE//$'\n'/,}")
[ -z "$INPUT_FIXTURES" ] || arguments+=("--fixtures=$INPUT_FIXTURES")
while read -r path; do
  case $path in
    '') ;;
    /*) arguments+=("$path") ;;
    *) arguments+=("./$path") ;;
  esac
done <<<"$INPUT_PATHS"

report=$(mktemp "$RUNNER_TEMP/loopyd-report-XXXXXX")
status=0
"$loopyd" check --format markdown "${arguments[@]}" >"$report" || status=$?
[ "$status" -le 1 ] || exit "$status"
cat "$report" >>"$GITHUB_STEP_SUMMARY"
echo "report=$report" >>"$GITHUB_OUTPUT"
exec "$loopyd" check --format github "${arguments[@]}"
