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
  trips: [precondition-removed, unreachable]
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
  trips: [effect-removed]
- name: the last request runs less
  base: rollout
  edits:
  - ["  - id: report\n", "  - id: report\n    when: iteration == 0\n"]
  trips: [effect-removed]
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
- name: the scan moves above the agent that edits
  base: lint-sweep
  edits:
  - ["  - id: lint\n    kind: shell\n    cmd: \"${inputs.lint_command}\"\n    save:
      { problems: \"$.count\" }\n", '']
  - ['  - id: each-package', "  - { id: lint, kind: shell, cmd: \"${inputs.lint_command}\"\
      , save: { problems: $.count } }\n  - id: each-package"]
  - ['after: lint', 'after: each-package']
  trips: [precondition-removed]
- name: the last sleep is gone
  base: ship-watch
  edits:
  - ["  - id: wait\n    when: \"${state.status == 'pending'}\"\n    kind: sleep\n\
      \    for: 5m\n", '']
  trips: [precondition-removed]
- name: steps that cannot both run change places
  base: ship-watch
  edits:
  - ["  - id: wait\n    when: \"${state.status == 'pending'}\"\n    kind: sleep\n\
      \    for: 5m\n", '']
  - ['  - id: repair', "  - { id: wait, when: state.status == 'pending', kind: sleep,
      for: 5m }\n  - id: repair"]
  trips: []
- name: on n8n they both run
  base: ship-watch
  base_edits:
  - ['pattern:', "target: { runtime: n8n }\npattern:"]
  edits:
  - ["  - id: wait\n    when: \"${state.status == 'pending'}\"\n    kind: sleep\n\
      \    for: 5m\n", '']
  - ['  - id: repair', "  - { id: wait, when: state.status == 'pending', kind: sleep,
      for: 5m }\n  - id: repair"]
  trips: [precondition-removed]
- name: a first limit on its own counter
  base: rollout
  edits:
  - ['when: state.failing > 0', 'when: state.failing > 0 && state.rounds < 1']
  trips: [precondition-removed]
- name: on babysitter a lower cap shortens a wait
  base: streak
  base_edits:
  - ['pattern:', "target: { runtime: babysitter }\npattern:"]
  edits:
  - ['max_iterations: 20', 'max_iterations: 5']
  trips: [precondition-removed]
- name: the last step of a reduce comes before the next item
  base: lint-sweep
  base_edits:
  - ['  - id: lint', "      - { id: revert, when: state.problems > 0, kind: shell,
      cmd: ./revert.sh }\n  - id: lint"]
  edits:
  - ['when: state.problems > 0', 'when: state.problems > 9']
  trips: [precondition-removed]
- name: a step lowers its limit while its reduce is narrowed
  base: lint-sweep
  base_edits:
  - ['    clean:', "    tries: { type: int, init: 0 }\n    clean:"]
  - ['        on_done: { append', "        when: state.tries < 5\n        on_done:
      { incr: tries, append"]
  edits:
  - [state.tries < 5, state.tries < 4]
  - ['    as: pkg', "    as: pkg\n    when: iteration == 0"]
  trips: [precondition-removed]
report: |
  # a default turns the backup off
  inputs.careful.default  `inputs.careful` has another `default` (true → false), and `body[backup].when` reads it  (line 8)
    can now be skipped with the default of `inputs.careful`
  # the backup runs once
  body[backup].when  inputs.careful → inputs.careful && iteration == 0  (line 28)
    can now be skipped with `iteration` = 1, `inputs.careful` = true
  # the flag that asks for it starts false
  state.vars.dirty.init  `state.dirty` has another `init` (true → false), so `restart` can run without `backup`  (line 16)
  # another step takes its place
  body[backup]  is gone, and came before `restart`  (was line 28)
  # a wait waits for less
  body[settle].until  iteration >= 0 && state.quiet < 9 → iteration >= 0  (line 10)
    can now wake with `state.quiet` = 9, `iteration` = 0
  # a wait becomes a sleep
  body[settle].for  until iteration >= 0 → for 10m  (line 10)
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
  # the scan moves above the agent that edits
  body[lint]  came after `fix`, and now comes before it  (line 13)
  # the last sleep is gone
  body[wait]  no longer waits for 5m  (was line 38)
  # steps that cannot both run change places
  quiet
  # on n8n they both run
  body[wait]  came after `repair`, and now comes before it  (line 24)
  body[wait]  came after `redeploy`, and now comes before it  (line 24)
  # a first limit on its own counter
  body[fix].when  state.failing > 0 → state.failing > 0 && state.rounds < 1  (line 20)
    can now be skipped with `state.rounds` = 1, `state.failing` = 1
  # on babysitter a lower cap shortens a wait
  caps.max_iterations  20 → 5  (line 21)
  # the last step of a reduce comes before the next item
  body[each-package].body[revert].when  state.problems > 0 → state.problems > 9  (line 23)
    can now be skipped with `state.problems` = 9
  # a step lowers its limit while its reduce is narrowed
  body[each-package].body[fix].when  state.tries < 5 → iteration == 0 && state.tries < 4  (line 24)
    can now be skipped with `iteration` = 1, `state.tries` = 0
