cases:
- name: a crash behind a guard
  base: ship-watch
  edits:
  - ["  - id: wait\n", "  - { id: each, when: \"${state.status == 'red'}\", kind:
      reduce, over: state.attempts, body: [{ id: nap, kind: sleep, for: 1s }] }\n\
      \  - id: wait\n"]
  trips: [verification, unproven-change]
- name: the base crashes at the same step, under another id
  base: ship-watch
  base_edits:
  - ["  - id: wait\n", "  - { id: each, when: \"${state.status == 'red'}\", kind:
      reduce, over: state.attempts, body: [{ id: nap, kind: sleep, for: 1s }] }\n\
      \  - id: wait\n"]
  edits:
  - ['id: each,', 'id: all,']
  trips: []
- name: a wait that never ends
  base: streak
  edits:
  - ['until: iteration >= 0', 'until: iteration >= 1']
  trips: [verification]
report: |
  # a crash behind a guard
  body[each]  in iteration 0, step `each` reduces `state.attempts`, which is the number 1, not a list or text  (line 38)
    check gives {"state": "red", "errors": 100}
  # the base crashes at the same step, under another id
  quiet
  # a wait that never ends
  body[settle]  in iteration 0, step `settle` waits for `iteration >= 1`, which is false and stays so while it waits  (line 10)
    every effect gives {}
