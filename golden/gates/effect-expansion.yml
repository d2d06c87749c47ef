cases:
- name: a second copy
  base: ship-watch
  edits:
  - ['  - id: wait', "  - { id: again, when: \"state.status == 'red'\", kind: shell,
      cmd: ./deploy.sh --canary }\n  - id: wait"]
  trips: [effect-expansion]
- name: a guard that lets undefined through
  base: rollout
  edits:
  - ['when: state.failing == 0', 'when: "!state.failing"']
  trips: [effect-expansion]
- name: '`meta` in a URL'
  base: rollout
  edits:
  - [2.0.0, 2.0.0/../../admin]
  trips: [effect-expansion]
- name: the `init` of a variable in a command
  base: rollout
  edits:
  - ['init: eu', 'init: us']
  trips: [effect-expansion]
- name: an agent now writes a variable in a command
  base: rollout
  edits:
  - ['{ risk: $.risk }', '{ risk: $.risk, region: $.region }']
  trips: [effect-expansion]
- name: more items by default
  base: lint-sweep
  edits:
  - ['[api, web]', '[api, web, db]']
  trips: [effect-expansion]
- name: a body where `true` becomes 1
  base: rollout
  edits:
  - ['ok: true', 'ok: 1']
  trips: [effect-expansion]
- name: moved into a reduce
  base: lint-sweep
  base_edits:
  - ["  - id: lint\n", "  - { id: tidy, kind: shell, cmd: ./tidy.sh }\n  - id: lint\n"]
  edits:
  - ['  - { id: tidy', '      - { id: tidy']
  trips: [effect-expansion]
- name: an inner alias now shadows the outer
  base: lint-sweep
  base_edits:
  - ["  - id: lint\n", "      - { id: files, kind: reduce, over: inputs.packages,
      as: file, body: [{ id: rm, kind: shell, cmd: \"rm ${pkg}\" }] }\n  - id: lint\n"]
  edits:
  - ['as: file', 'as: pkg']
  trips: [effect-expansion]
- name: two guards that would exclude each other, but for a write between them
  base: rollout
  base_edits:
  - ["      - { id: confirm, when: host.live, kind: breakpoint, ask: \"Restart ${host.name}?\"\
      \ }\n", "      - { id: confirm, when: host.live, kind: breakpoint, ask: \"Restart
      ${host.name}?\" }\n      - { id: bump, kind: shell, cmd: \"true\", on_done:
      { incr: rounds } }\n"]
  edits:
  - ["    as: host\n", "    as: host\n    when: state.rounds == 0\n"]
  - ['when: state.failing == 0', 'when: state.rounds != 0']
  trips: [approval-removed, effect-expansion, precondition-removed]
- name: the exit action gets another harness
  base: streak
  edits:
  - ['kind: agent, prompt: "Write', 'kind: agent, harness: claude-code, prompt: "Write']
  trips: [effect-expansion]
- name: ids swapped
  base: streak
  edits:
  - ['id: count', 'id: x']
  - ['id: reset', 'id: count']
  - ['id: x', 'id: reset']
  trips: []
- name: renamed and reworded at once
  base: rollout
  edits:
  - ['id: fix', 'id: mend']
  - [Fix one failing test., Mend a test.]
  trips: []
- name: an alias renamed
  base: rollout
  edits:
  - ['as: host', 'as: item']
  - [host.live, item.live]
  - ['${host.name}', '${ item . name }']
  - ['${host.name}', '${item.name}']
  trips: []
- name: a guard moves from the steps to their reduce
  base: lint-sweep
  base_edits:
  - ["      - id: fix\n", "      - id: fix\n        when: iteration < 3\n"]
  edits:
  - ["        when: iteration < 3\n", '']
  - ["    as: pkg\n", "    as: pkg\n    when: iteration <= 2\n"]
  trips: []
- name: headers and body in another order and case
  base: rollout
  edits:
  - ['{ Authorization: "${env.OPS_TOKEN}", Accept: application/json }', '{ accept:
      application/json, authorization: "${ env.OPS_TOKEN }" }']
  - ['ok: true, tries: 1', 'tries: 1.0, ok: true']
  trips: []
- name: a command as a block scalar
  base: ship-watch
  edits:
  - ['cmd: ./deploy.sh --canary', "cmd: |\n      ./deploy.sh --canary"]
  trips: []
- name: the exit prompt reworded
  base: streak
  edits:
  - [closing note, last word]
  trips: []
- name: a counter in the exit action is incremented in fewer cases
  base: ship-watch
  base_edits:
  - ['  signal:', "  on_exit: { kind: shell, cmd: \"./prune.sh --keep ${state.attempts}\"\
      \ }\n  signal:"]
  edits:
  - ["'red'}\"\n    kind: agent", "'red' && iteration < 5}\"\n    kind: agent"]
  trips: [effect-expansion]
- name: the exit action can see an `init` that the body overwrites
  base: streak
  base_edits:
  - ['kind: agent, prompt: "Write the closing note.', 'kind: shell, cmd: "./close.sh']
  edits:
  - ['init: ""', 'init: "--all"']
  trips: [effect-expansion]
report: |
  # a second copy
  body[again]  a new shell effect: ./deploy.sh --canary  (line 38)
  # a guard that lets undefined through
  body[each-host].body[restart].when  state.failing == 0 → !state.failing  (line 35)
    can now run with `state.failing` = undefined
  # `meta` in a URL
  body[report].request.url  https://ops.example.com/releases/2.0.0 → https://ops.example.com/releases/2.0.0/../../admin  (line 40)
  # the `init` of a variable in a command
  state.vars.region.init  `state.region` has another `init` ("eu" → "us"), which reaches the `cmd` of `backup`  (line 14)
  # an agent now writes a variable in a command
  body[assess].save.region  `state.region` is now saved by `assess`, which reaches the `cmd` of `backup`  (line 26)
  # more items by default
  inputs.packages.default  `inputs.packages` has another `default` (["api", "web"] → ["api", "web", "db"]), so `fix` may run for other items  (line 5)
  # a body where `true` becomes 1
  body[report].request.body  {"ok": true, "tries": 1} → {"ok": 1, "tries": 1}  (line 42)
  # moved into a reduce
  body[each-package].body[tidy]  once an iteration → for each of inputs.packages  (line 23)
  # an inner alias now shadows the outer
  body[each-package].body[files].body[rm].cmd  reads the same, but now means something else  (line 23)
  # two guards that would exclude each other, but for a write between them
  body[each-host].body[restart].when  could not tell whether it can now run in a new case  (line 37)
  # the exit action gets another harness
  terminate.on_exit.harness  llm → claude-code  (line 19)
  # ids swapped
  quiet
  # renamed and reworded at once
  quiet
  # an alias renamed
  quiet
  # a guard moves from the steps to their reduce
  quiet
  # headers and body in another order and case
  quiet
  # a command as a block scalar
  quiet
  # the exit prompt reworded
  quiet
  # a counter in the exit action is incremented in fewer cases
  body[repair].when  `repair`, which writes `state.attempts`, may run in other cases (state.status == 'red' → state.status == 'red' && iteration < 5), which reaches the `cmd` of the exit action  (line 24)
  # the exit action can see an `init` that the body overwrites
  state.vars.summary.init  `state.summary` has another `init` ("" → "--all"), which reaches the `cmd` of the exit action  (line 8)
