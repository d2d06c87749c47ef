# Sourced by the scripts beside it, which set $root. It runs on every command, so the usual path starts no process.

venv=$root/.venv

# The stamp names the checkout, because a moved or copied .venv still points at the old one.
is_ready() {
  [ -f "$venv/.ready-$1" ] && [ -x "$venv/bin/python" ] && [ ! "$root/pyproject.toml" -nt "$venv/.ready-$1" ] &&
    IFS= read -r made_for <"$venv/.ready-$1" && [ "$made_for" = "$root" ]
}

find_python() {
  for name in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  echo "loopyd: needs Python 3.11 or later; install it and put python3 on PATH" >&2
  return 1
}

set_up() {
  python=$(find_python) || return
  # Commands started together take turns. The lock lasts as long as descriptor 9 is open.
  "$python" -I -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)' || return
  is_ready "$1" && return
  echo "loopyd: setting up $venv (once)"
  [ "$1" = dev ] && extra='[dev]' || extra=
  is_ready run || "$python" -I -m venv --clear "$venv" || return
  "$venv/bin/python" -I -m pip install -qq --disable-pip-version-check --editable "$root$extra" || return
  # Python 3.11 puts setuptools in every venv, and its start-up hook slows each command.
  "$venv/bin/python" -I -m pip uninstall --quiet --yes setuptools 2>/dev/null
  "$venv/bin/python" -I -m compileall -q "$root/evolve"
  printf '%s\n' "$root" | tee "$venv/.ready-run" >"$venv/.ready-$1"
}

# need run | need dev
need() {
  is_ready "$1" && return
  (set_up "$1") 9>"$root/.venv.lock" >&2 </dev/null && return
  echo "loopyd: could not set up $venv; mend the error above and run this again" >&2
  exit 2
}
