# Sourced by the scripts beside it, which set $loopyd_root. It runs on every command, so the usual path starts
# no process. Its names have a prefix because a caller's exported variables must reach `loopyd exec` unchanged.
#
# .venv has every package. .venv/core has no extras, and runs every command but `mcp`: msgspec loads
# typing_extensions wherever it finds it, and the MCP SDK installs it, which would slow each command by a tenth.

# The stamp names the checkout, because a moved or copied .venv still points at the old one.
is_installed() {
  set -- "$loopyd_root/.venv/.ready-$1"
  [ -f "$1" ] && [ -x "$loopyd_root/.venv/core/bin/python" ] &&
    IFS= read -r loopyd_home <"$1" && [ "$loopyd_home" -ef "$loopyd_root" ]
}

is_ready() {
  is_installed "$1" && [ ! "$loopyd_root/pyproject.toml" -nt "$loopyd_root/.venv/.ready-$1" ]
}

# The system's own comes first. Cron and an agent's OS user can reach it, which they may not in someone's home,
# and it starts a tenth quicker than one that pyenv has built without optimisations.
find_python() {
  set -- /usr/bin/python3 python3 python3.14 python3.13 python3.12 python3.11
  [ -z "${LOOPYD_PYTHON-}" ] || set -- "$LOOPYD_PYTHON"
  for name; do
    if "$name" -I -c 'import sys, ensurepip, sqlite3; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  echo "loopyd: needs Python 3.11 or later, with venv; put it on PATH as python3, or in LOOPYD_PYTHON" >&2
  return 1
}

install_into() {
  "$venv/bin/python" -I -m pip --python "$1/bin/python" install -qq --disable-pip-version-check --editable "$2"
}

set_up() (
  python=$(find_python) || exit
  # Commands started together take turns. The lock lasts as long as descriptor 9 is open.
  "$python" -I -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)' || exit
  is_ready "$1" && exit
  root=$(CDPATH= cd -P -- "$loopyd_root" && pwd) || exit
  venv=$root/.venv
  # Git touches pyproject.toml far more often than it changes it.
  is_installed "$1" && cmp -s "$root/pyproject.toml" "$venv/.for-$1" && exec touch "$venv/.ready-$1"
  echo "loopyd: setting up $venv (once)"
  # What works stays in place, so that a failed update stops neither cron nor a rollback.
  if ! is_installed run; then
    "$python" -I -m venv --clear "$venv" && "$python" -I -m venv --without-pip "$venv/core" || exit
  fi
  [ "$1" = dev ] && extras=mcp,dev || extras=mcp
  is_ready run || install_into "$venv/core" "$root/." || exit
  install_into "$venv" "$root/.[$extras]" || exit
  # Python 3.11 puts setuptools in every venv, and its start-up hook slows each command.
  "$venv/bin/python" -I -m pip uninstall -qq --yes setuptools
  "$venv/bin/python" -I -m compileall -q "$root/evolve"
  tee "$venv/.for-run" <"$root/pyproject.toml" >"$venv/.for-$1"
  printf '%s\n' "$root" | tee "$venv/.ready-run" >"$venv/.ready-$1"
)

# `need run` or `need dev`. Afterwards $loopyd_home is the checkout's real path.
need() {
  is_ready "$1" && return
  set_up "$1" 9>"$loopyd_root/.venv.lock" >&2 </dev/null && is_ready "$1" && return
  if [ "$1" = run ] && is_installed run; then
    echo "loopyd: could not update .venv, so going on with the packages that it has" >&2
    return
  fi
  echo "loopyd: could not set up .venv; mend the error above and run this again" >&2
  exit 2
}
