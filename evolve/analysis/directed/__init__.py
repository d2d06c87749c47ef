"""Directed verification: scenarios chosen to enter each guarded step.

When every effect gives `{}`, the second step here never runs, and its crash goes unseen:

    - { id: probe, kind: shell, cmd: ./probe.sh, save: { status: $.state, errors: $.errors } }
    - { id: each, when: state.status == 'red', kind: reduce, over: state.errors, body: [] }

1. `goals` lists what to reach: `each`, under the condition `state.status == 'red'`.
2. `planner` asks the solver for an assignment that meets it: `state.status` = "red". From `flow` it knows
   that a scenario can choose this value, since `probe` saves it.
3. `mocks` builds the result that saves it, and gives the rest values of their declared types:
   `probe` gives `{"state": "red", "errors": 0}`.
4. `walker` runs one iteration on that result, and notes a failure: `each` reduces a number.
5. Had the guard waited for a counter, `search` would have gone on for more iterations, branching on the
   planner's other results.
6. `exploration`, the way in, asks whether the failure rests on a guess of ours. This one does not, so it is
   fatal.
"""
