base: ship-watch
edits:
- - 'terminate:'
  - |2-
      - { id: each, when: state.attempts > 8, kind: reduce, over: state.attempts, body: [] }
    terminate:
fails: [[each, not-iterable]]
report: |
  in iteration 9, step `each` reduces `state.attempts`, which is the number 9, not a list or text
    when: iterations 0 to 5: check gives {"state": "red", "errors": 5}; iteration 6: check gives {"state": "pending", "errors": 5}; iterations 7 to 9: check gives {"state": "red", "errors": 5}
    help: reduce a list, and guard the step if the list can be missing
