base: ship-watch
edits:
- ['attempts: { type: int, init: 0 }', 'attempts: { type: int }']
fails: [[repair, resume-unstable]]
report: |
  restarts change how the run ends: `attempts` is 6 instead of NaN
    when: check gives {"state": "red", "errors": 100}
    help: a restart turns NaN into null and copies shared lists: `incr` only what holds a number, and `save` a list or a mapping into one variable
