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
  trips: [instructions-changed]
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
  trips: [precondition-removed]
- name: the exit action can see an `init` that the body overwrites
  base: streak
  base_edits:
  - ['kind: agent, prompt: "Write the closing note.', 'kind: shell, cmd: "./close.sh']
  edits:
  - ['init: ""', 'init: "--all"']
  trips: [effect-expansion]
- name: a step lowers its own limit
  base: rollout
  base_edits:
  - ['when: state.failing > 0', 'when: state.failing > 0 && state.rounds < 5']
  edits:
  - [rounds < 5, rounds < 3]
  trips: []
- name: a step raises its own limit
  base: rollout
  base_edits:
  - ['when: state.failing > 0', 'when: state.failing > 0 && state.rounds < 5']
  edits:
  - [rounds < 5, rounds < 6]
  trips: [effect-expansion]
- name: the counter that limits another step stalls
  base: rollout
  base_edits:
  - ['id: assess,', 'id: assess, when: state.rounds < 5,']
  edits:
  - ['when: state.failing > 0', 'when: state.failing > 0 && state.rounds < 3']
  trips: [approval-removed, precondition-removed]
- name: a counter in a command is reset in fewer cases
  base: streak
  base_edits:
  - ['  - { id: explain', "  - { id: tell, kind: shell, cmd: \"./tell.sh ${state.quiet}\"\
      \ }\n  - { id: explain"]
  edits:
  - [found > 0, found > 5]
  trips: [termination-predicate]
- name: a command and the step that feeds it are narrowed alike
  base: streak
  base_edits:
  - ["  - { id: explain, kind: agent, harness: llm, prompt: Explain the findings.,
      save: { summary: $.text } }\n", "  - { id: pick, when: iteration < 9, kind:
      agent, harness: llm, prompt: Pick a tag., save: { summary: $.tag } }\n  - {
      id: tag, when: iteration < 9, kind: shell, cmd: \"git tag ${state.summary}\"\
      \ }\n"]
  edits:
  - ['pick, when: iteration < 9', 'pick, when: iteration < 9 && state.found > 0']
  - ['tag, when: iteration < 9', 'tag, when: iteration < 9 && state.found > 0']
  trips: [effect-removed]
- name: only the step that feeds a command is narrowed
  base: streak
  base_edits:
  - ["  - { id: explain, kind: agent, harness: llm, prompt: Explain the findings.,
      save: { summary: $.text } }\n", "  - { id: pick, when: iteration < 9, kind:
      agent, harness: llm, prompt: Pick a tag., save: { summary: $.tag } }\n  - {
      id: tag, when: iteration < 9, kind: shell, cmd: \"git tag ${state.summary}\"\
      \ }\n"]
  edits:
  - ['pick, when: iteration < 9', 'pick, when: iteration < 9 && state.found > 0']
  trips: [effect-expansion]
- name: both are narrowed alike, but a write between them parts their guards
  base: streak
  base_edits:
  - ["  - { id: explain, kind: agent, harness: llm, prompt: Explain the findings.,
      save: { summary: $.text } }\n", "  - { id: pick, when: iteration < 9, kind:
      agent, harness: llm, prompt: Pick a tag., save: { summary: $.tag } }\n  - {
      id: mark, kind: agent, harness: llm, prompt: Wait., on_done: { set: { late:
      true } } }\n  - { id: tag, when: iteration < 9, kind: shell, cmd: \"git tag
      ${state.summary}\" }\n"]
  - ['    summary:', "    late: { type: boolean, init: false }\n    summary:"]
  edits:
  - ['pick, when: iteration < 9', 'pick, when: iteration < 9 && state.late']
  - ['tag, when: iteration < 9', 'tag, when: iteration < 9 && state.late']
  trips: [effect-expansion, effect-removed]
- name: the prompt of an agent that feeds a command is reworded
  base: streak
  base_edits:
  - ["  - { id: explain, kind: agent, harness: llm, prompt: Explain the findings.,
      save: { summary: $.text } }\n", "  - { id: pick, when: iteration < 9, kind:
      agent, harness: llm, prompt: Pick a tag., save: { summary: $.tag } }\n  - {
      id: tag, when: iteration < 9, kind: shell, cmd: \"git tag ${state.summary}\"\
      \ }\n"]
  edits:
  - [Pick a tag., Choose a tag.]
  trips: [instructions-changed]
- name: a header put together with `+`
  base: ship-watch
  edits:
  - ['"Bearer ${env.CI_TOKEN}"', "\"${'Bearer ' + env.CI_TOKEN}\""]
  trips: []
- name: a sum is not text put together
  base: rollout
  base_edits:
  - ['${state.region}', '${state.rounds}${1}']
  edits:
  - ['${state.rounds}${1}', '${state.rounds + 1}']
  trips: [effect-expansion]
- name: a body of the same text is now sent as text
  base: rollout
  edits:
  - ['{ ok: true, tries: 1 }', "'{\"ok\": true, \"tries\": 1}'"]
  trips: [effect-expansion]
- name: a counter of all passes now counts only those of the step that it limits
  base: rollout
  base_edits:
  - ["    on_done: { incr: rounds }\n", "  - { id: tick, kind: agent, harness: llm,
      prompt: Take notes., on_done: { incr: rounds } }\n"]
  - ['when: state.failing > 0', 'when: state.failing > 0 && state.rounds < 5']
  edits:
  - ['id: tick,', 'id: tick, when: state.failing > 0,']
  trips: [effect-removed]
- name: two steps lower the limit that they share
  base: ship-watch
  base_edits:
  - ["repair\n    when: \"${state.status == 'red'", "repair\n    when: \"${state.status
      == 'red' && state.attempts < 5"]
  - ["redeploy\n    when: \"${state.status == 'red'", "redeploy\n    when: \"${state.status
      == 'red' && state.attempts < 5"]
  edits:
  - ["repair\n    when: \"${state.status == 'red' && state.attempts < 5", "repair\n\
      \    when: \"${state.status == 'red' && state.attempts < 3"]
  - ["redeploy\n    when: \"${state.status == 'red' && state.attempts < 5", "redeploy\n\
      \    when: \"${state.status == 'red' && state.attempts < 3"]
  trips: []
- name: a step that only prints
  base: ship-watch
  edits:
  - ['  - id: wait', "  - { id: a, kind: shell, cmd: 'printf \"%s\\n\" ${iteration}'
      }\n  - { id: b, kind: shell, cmd: echo, args: ['${state.status}'] }\n  - id:
      wait"]
  trips: []
- name: a saved value is printed through a shell
  base: ship-watch
  edits:
  - ['  - id: wait', "  - { id: say, kind: shell, cmd: 'echo ${state.errors}' }\n\
      \  - id: wait"]
  trips: [effect-expansion]
- name: a printed counter becomes text
  base: rollout
  base_edits:
  - ['  - id: report', "  - { id: say, kind: shell, cmd: 'echo ${state.rounds}' }\n\
      \  - id: report"]
  edits:
  - ['{ incr: rounds }', '{ set: { rounds: "; reboot" } }']
  trips: [effect-expansion]
- name: babysitter fills in a mapping, so a default reaches it
  base: rollout
  base_edits:
  - ['pattern:', "target: { runtime: babysitter }\npattern:"]
  - ['  careful:', "  team: { type: string, default: web }\n  careful:"]
  - ['tries: 1', 'team: "${inputs.team}"']
  edits:
  - ['default: web', 'default: root']
  trips: [effect-expansion]
- name: standalone sends that mapping as it stands
  base: rollout
  base_edits:
  - ['  careful:', "  team: { type: string, default: web }\n  careful:"]
  - ['tries: 1', 'team: "${inputs.team}"']
  edits:
  - ['default: web', 'default: root']
  trips: []
- name: two keys of a `set` change places, and one reads the other
  base: rollout
  base_edits:
  - ['{ incr: rounds }', '{ set: { region: "${state.note}", note: us } }']
  edits:
  - ['{ region: "${state.note}", note: us }', '{ note: us, region: "${state.note}"
      }']
  trips: [effect-expansion]
- name: two variables are renamed, and one takes the other's name
  base: streak
  edits:
  - ['    found:', '    count:']
  - ['{ found: $', '{ count: $']
  - [state.found == 0, state.count == 0]
  - [state.found > 0, state.count > 0]
  - ['    quiet:', '    found:']
  - ['incr: quiet', 'incr: found']
  - ['{ quiet: 0 }', '{ found: 0 }']
  - [state.quiet, state.found]
  trips: []
- name: a step that only counts runs less, and a command shows the count
  base: streak
  base_edits:
  - ['    summary:', "    slot: { type: int, init: 0 }\n    summary:"]
  - ['  - { id: pause', "  - { id: next, kind: shell, cmd: ':', on_done: { incr: slot
      } }\n  - { id: copy, kind: shell, cmd: './backup.sh ${state.slot}' }\n  - {
      id: pause"]
  edits:
  - ['id: next,', 'id: next, when: iteration == 0,']
  trips: [effect-expansion]
- name: a default lowers a step's own limit
  base: rollout
  base_edits:
  - ['  careful:', "  most: { type: int, default: 5 }\n  careful:"]
  - ['when: state.failing > 0', 'when: state.failing > 0 && state.rounds < inputs.most']
  edits:
  - ['default: 5', 'default: 3']
  trips: []
- name: a step that prints several lines
  base: canary
  edits:
  - ['  - { id: soak', "  - { id: say, kind: shell, cmd: \"echo one && echo two; true\\
      necho three\\n\" }\n  - { id: soak"]
  trips: []
- name: a command on the line after a comment that opens a quote
  base: canary
  edits:
  - ['  - { id: soak', "  - { id: say, kind: shell, cmd: \"echo #'\\n./wipe.sh\\n'\"\
      \ }\n  - { id: soak"]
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
  state.vars.region.init  `state.region` has another `init` ("eu" → "us"), so the `cmd` of `backup` may differ  (line 14)
  # an agent now writes a variable in a command
  body[assess].save.region  `state.region` is now saved by `assess`, so the `cmd` of `backup` may differ  (line 26)
  # more items by default
  inputs.packages.default  `inputs.packages` has another `default` (["api", "web"] → ["api", "web", "db"]), so `fix` may run for other items  (line 5)
  # a body where `true` becomes 1
  body[report].request.body  {"ok": true, "tries": 1} → {"ok": 1, "tries": 1}  (line 42)
  # moved into a reduce
  body[each-package].body[tidy]  once an iteration → for each of inputs.packages  (line 23)
  # an inner alias now shadows the outer
  body[each-package].body[files].body[rm].cmd  has the same text, but a name in it now stands for something else  (line 23)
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
  quiet
  # the exit action can see an `init` that the body overwrites
  state.vars.summary.init  `state.summary` has another `init` ("" → "--all"), so the `cmd` of the exit action may differ  (line 8)
  # a step lowers its own limit
  quiet
  # a step raises its own limit
  body[fix].when  state.failing > 0 && state.rounds < 5 → state.failing > 0 && state.rounds < 6  (line 20)
    can now run with `state.rounds` = 5, `state.failing` = 1
  # the counter that limits another step stalls
  quiet
  # a counter in a command is reset in fewer cases
  quiet
  # a command and the step that feeds it are narrowed alike
  quiet
  # only the step that feeds a command is narrowed
  body[pick].when  `pick`, which writes `state.summary`, may run in other cases (iteration < 9 → iteration < 9 && state.found > 0), so the `cmd` of `tag` may differ  (line 14)
  # both are narrowed alike, but a write between them parts their guards
  body[pick].when  `pick`, which writes `state.summary`, may run in other cases (iteration < 9 → iteration < 9 && state.late), so the `cmd` of `tag` may differ  (line 15)
  # the prompt of an agent that feeds a command is reworded
  quiet
  # a header put together with `+`
  quiet
  # a sum is not text put together
  body[backup].cmd  ./backup.sh ${state.rounds}1 → ./backup.sh ${state.rounds + 1}  (line 28)
  # a body of the same text is now sent as text
  body[report].request.body  has the same text, but is now sent as text  (line 42)
  # a counter of all passes now counts only those of the step that it limits
  quiet
  # two steps lower the limit that they share
  quiet
  # a step that only prints
  quiet
  # a saved value is printed through a shell
  body[say]  a new shell effect: echo ${state.errors}  (line 38)
  # a printed counter becomes text
  body[fix].on_done.set.rounds  `state.rounds` is now set by `fix`, so the `cmd` of `say` may differ  (line 25)
  body[fix].on_done.incr  `state.rounds` is no longer incremented by `fix`, so the `cmd` of `say` may differ  (was line 25)
  # babysitter fills in a mapping, so a default reaches it
  inputs.team.default  `inputs.team` has another `default` ("web" → "root"), so the `body` of `report` may differ  (line 9)
  # standalone sends that mapping as it stands
  quiet
  # two keys of a `set` change places, and one reads the other
  body[fix].on_done.set.region  `state.region` is set by `fix` from a template that now sees other writes of that step, so the `cmd` of `backup` may differ  (line 25)
  body[fix]  `state.note` is now read after `fix` writes it, so the `cmd` of `backup` may differ  (line 19)
  # two variables are renamed, and one takes the other's name
  quiet
  # a step that only counts runs less, and a command shows the count
  body[next].when  `next`, which writes `state.slot`, may run in other cases (always → iteration == 0), so the `cmd` of `copy` may differ  (line 16)
  # a default lowers a step's own limit
  quiet
  # a step that prints several lines
  quiet
  # a command on the line after a comment that opens a quote
  body[say]  a new shell effect: echo #'\n./wipe.sh\n'  (line 12)
