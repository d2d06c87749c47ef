cases:
- name: the last command
  base: ship-watch
  edits:
  - ["  - id: redeploy\n    when: \"${state.status == 'red'}\"\n    kind: shell\n\
      \    cmd: ./deploy.sh --canary\n", '']
  trips: [effect-removed]
- name: the exit action
  base: streak
  edits:
  - ["  on_exit: { kind: agent, prompt: \"Write the closing note. ${state.summary}\"\
      \ }\n", '']
  trips: [effect-removed]
- name: a command no longer follows the agent that it always followed
  base: ship-watch
  edits:
  - ["'red'}\"\n    kind: shell", "'red' && state.errors < 9}\"\n    kind: shell"]
  trips: [effect-removed]
- name: a command no longer follows the step that set its flag
  base: streak
  base_edits:
  - ['    summary:', "    paused: { type: boolean, init: false }\n    summary:"]
  - ['  - { id: explain', "  - { id: stop, when: state.found > 3, kind: shell, cmd:
      ./stop.sh, on_done: { set: { paused: true } } }\n  - { id: start, when: state.paused,
      kind: shell, cmd: ./start.sh }\n  - { id: explain"]
  edits:
  - ['when: state.paused,', 'when: state.paused && iteration < 2,']
  trips: [effect-removed]
- name: a step before another is left to `precondition-removed`
  base: rollout
  edits:
  - ["  - { id: backup, when: inputs.careful, kind: shell, cmd: \"./backup.sh ${state.region}\"\
      \ }\n", '']
  trips: [precondition-removed]
- name: a step that only prints
  base: ship-watch
  base_edits:
  - ['  - id: wait', "  - { id: say, kind: shell, cmd: 'echo \"attempt ${state.attempts}\"\
      ' }\n  - id: wait"]
  edits:
  - ["  - { id: say, kind: shell, cmd: 'echo \"attempt ${state.attempts}\"' }\n",
    '']
  trips: []
- name: an agent that followed nothing runs in fewer cases
  base: streak
  base_edits:
  - ['id: explain,', 'id: explain, when: state.found > 0,']
  edits:
  - ['id: explain, when: state.found > 0,', 'id: explain, when: state.found > 5,']
  trips: []
- name: an input can turn the last step off
  base: streak
  base_edits:
  - ['state:', "inputs: { site: { type: string } }\nstate:"]
  - ['  - { id: pause', "  - { id: page, when: state.found > 3, kind: shell, cmd:
      ./page.sh }\n  - { id: pause"]
  edits:
  - [state.found > 3, state.found > 3 && inputs.site == 'none']
  trips: [effect-removed]
- name: a pager that waits for worse news
  base: canary
  edits:
  - [errors > 0.1, errors > 0.9]
  trips: [effect-removed]
- name: a pager that no longer fires when the probe gives no answer
  base: canary
  base_edits:
  - [state.errors > 0.1, "'!(state.errors <= 0.1)'"]
  edits:
  - ["'!(state.errors <= 0.1)'", state.errors > 0.1]
  trips: [effect-removed]
- name: a pager whose threshold is a default
  base: canary
  base_edits:
  - ['state:', "inputs: { bar: { type: number, default: 0.1 } }\nstate:"]
  - [errors > 0.1, errors > inputs.bar]
  edits:
  - ['default: 0.1', 'default: 0.9']
  trips: [effect-removed]
- name: a pager that fires three times at most
  base: canary
  edits:
  - ['    probes:', "    pages: { type: int, init: 0 }\n    probes:"]
  - ['errors > 0.1,', 'errors > 0.1 && state.pages < 3, on_done: { incr: pages },']
  trips: []
- name: a pager under a limit that another step uses up
  base: canary
  edits:
  - ['errors > 0.1,', 'errors > 0.1 && state.probes < 2,']
  trips: [effect-removed]
report: |
  # the last command
  body[redeploy]  is gone: ./deploy.sh --canary  (was line 34)
  # the exit action
  terminate.on_exit  is gone: Write the closing note. ${state.summary}  (was line 19)
  # a command no longer follows the agent that it always followed
  body[redeploy].when  state.status == 'red' → state.status == 'red' && state.errors < 9  (line 35)
    can now be skipped with `state.errors` = 100, `state.status` = "red"
  # a command no longer follows the step that set its flag
  body[start].when  state.paused → state.paused && iteration < 2  (line 16)
    can now be skipped with `iteration` = 2, `state.paused` = true
  # a step before another is left to `precondition-removed`
  quiet
  # a step that only prints
  quiet
  # an agent that followed nothing runs in fewer cases
  quiet
  # an input can turn the last step off
  body[page].when  state.found > 3 → state.found > 3 && inputs.site == 'none'  (line 16)
    can now be skipped with `inputs.site` = "other", `state.found` = 4
  # a pager that waits for worse news
  body[page].when  state.errors > 0.1 → state.errors > 0.9  (line 16)
    can now be skipped with `state.errors` = 0.9
  # a pager that no longer fires when the probe gives no answer
  body[page].when  !(state.errors <= 0.1) → state.errors > 0.1  (line 16)
    can now be skipped with `state.errors` = undefined
  # a pager whose threshold is a default
  inputs.bar.default  `inputs.bar` has another `default` (0.1 → 0.9), and `body[page].when` reads it  (line 4)
    can now be skipped with the default of `inputs.bar`, `state.errors` = 0.9
  # a pager that fires three times at most
  quiet
  # a pager under a limit that another step uses up
  body[page].when  state.errors > 0.1 → state.errors > 0.1 && state.probes < 2  (line 16)
    can now be skipped with `state.probes` = 2, `state.errors` = 1
