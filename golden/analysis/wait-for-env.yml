base: ship-watch
edits:
- - 'terminate:'
  - |2-
      - { id: hold, when: state.status == 'red', kind: sleep, until: env.GO == 'yes' }
    terminate:
fails: [[hold, never-wakes]]
report: |
  in iteration 0, step `hold` waits for `env.GO == 'yes'`, which is false and stays so while it waits
    when: check gives {"state": "red", "errors": 100}
    help: poll instead: `sleep` for a time, and let the next iteration check again
    not fatal: a change to `env.GO` from outside can end the wait
