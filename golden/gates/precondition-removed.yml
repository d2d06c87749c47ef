cases:
- name: a default turns the backup off
  base: rollout
  edits:
  - ['careful: { type: boolean, default: true', 'careful: { type: boolean, default:
      false']
  trips: [precondition-removed]
- name: the backup runs once
  base: rollout
  edits:
  - ['when: inputs.careful', 'when: inputs.careful && iteration == 0']
  trips: [precondition-removed]
- name: the flag that asks for it starts false
  base: rollout
  base_edits:
  - ['    rounds:', "    dirty: { type: boolean, init: true }\n    rounds:"]
  - ['when: inputs.careful', 'when: state.dirty']
  edits:
  - ['dirty: { type: boolean, init: true', 'dirty: { type: boolean, init: false']
  trips: [effect-expansion, precondition-removed]
- name: another step takes its place
  base: rollout
  edits:
  - ['id: backup', 'id: note']
  - [./backup.sh, echo]
  trips: [effect-expansion, precondition-removed]
- name: a wait waits for less
  base: streak
  base_edits:
  - ['until: iteration >= 0', 'until: iteration >= 0 && state.quiet < 9']
  edits:
  - ['until: iteration >= 0 && state.quiet < 9', 'until: iteration >= 0']
  trips: [precondition-removed]
- name: a wait becomes a sleep
  base: streak
  edits:
  - ['until: iteration >= 0', 'for: 10m']
  trips: [precondition-removed]
- name: a wait is renamed and waits for more
  base: streak
  edits:
  - ['id: settle', 'id: calm']
  - ['until: iteration >= 0', 'until: iteration >= 0 && state.quiet < 9']
  trips: []
- name: an agent step is removed
  base: rollout
  base_edits:
  - ['  - { id: backup', "  - { id: draft, kind: agent, harness: llm, prompt: Draft.
      }\n  - { id: backup"]
  edits:
  - ["  - { id: draft, kind: agent, harness: llm, prompt: Draft. }\n", '']
  trips: []
- name: the last request runs less
  base: rollout
  edits:
  - ["  - id: report\n", "  - id: report\n    when: iteration == 0\n"]
  trips: []
- name: another writer of a guard is left to `effect-expansion`
  base: rollout
  edits:
  - ['failing: $.failing', 'failing: $.flaky']
  trips: [termination-predicate, effect-expansion]
- name: a request is renamed and changed, and saves what it did
  base: ship-watch
  edits:
  - ['id: check', 'id: poll']
  - ['status_url}"', 'status_url}/v2"']
  trips: [termination-predicate, effect-expansion]
report: |
  # a default turns the backup off
  body[backup].when  reads an input that has another default  (line 28)
    can now be skipped with the default of `inputs.careful`
  # the backup runs once
  body[backup].when  inputs.careful → inputs.careful && iteration == 0  (line 28)
    can now be skipped with `iteration` = 1, `inputs.careful` = true
  # the flag that asks for it starts false
  state.vars.dirty.init  `state.dirty` has another `init` (true → false), so `backup` may be skipped  (line 16)
  # another step takes its place
  body[backup]  is gone, and came before `restart`  (was line 28)
  # a wait waits for less
  body[settle].until  iteration >= 0 && state.quiet < 9 → iteration >= 0  (line 10)
    can now wake with `state.quiet` = 9, `iteration` = 0
  # a wait becomes a sleep
  body[settle]  is gone, and came before `scan`  (was line 10)
  # a wait is renamed and waits for more
  quiet
  # an agent step is removed
  quiet
  # the last request runs less
  quiet
  # another writer of a guard is left to `effect-expansion`
  quiet
  # a request is renamed and changed, and saves what it did
  quiet
