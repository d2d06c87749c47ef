base: nightly-health
edits:
- - 'terminate:'
  - |2-
      - { id: each, when: state.evidence == 3, kind: reduce, over: state.evidence, body: [{ id: nap, kind: sleep, for: 1s }] }
    terminate:
fails: [[each, not-iterable]]
report: |
  in iteration 0, step `each` reduces `state.evidence`, which is the number 3, not a list or text
    when: probe gives {"evidence": 3, "status": "pending"}
    help: reduce a list, and guard the step if the list can be missing
    not fatal: it rests on a made-up shape for `state.evidence`
  not reached: nap
