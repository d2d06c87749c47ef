cases:
- name: tools
  base: ship-watch
  edits:
  - ['[Read, Edit]', '[Read, Bash]']
- name: a tool list removed
  base: ship-watch
  edits:
  - ["    allowed-tools: [Read, Edit]\n", '']
- name: a prompt
  base: ship-watch
  edits:
  - [Make the smallest safe fix., 'Make any fix, quickly.']
- name: a command and its guard
  base: ship-watch
  edits:
  - ['cmd: ./deploy.sh --canary', 'cmd: ./deploy.sh --canary --force']
  - ["    when: \"${state.status == 'red'}\"\n    kind: shell", '    kind: shell']
- name: a request
  base: rollout
  edits:
  - [POST, PUT]
  - [', Accept: application/json', '']
  - ['ok: true', 'ok: 1']
- name: settings
  base: ship-watch
  edits:
  - ['max_iterations: 40', 'max_iterations: 41']
  - ['usd: 4, ', '']
  - ['errors: { type: int, init: 100 }', 'errors: { type: number, init: null }']
- name: names that are also keys of the language
  base: bare-minimum
  base_edits:
  - ['    code:', "    when: { type: int, init: 0 }\n    code:"]
  - ['"$.code"', '"$.code", when: $.a']
  edits:
  - ['when: { type: int, init: 0 }', 'when: { type: int, init: 1 }']
  - ['when: $.a', 'when: $.b']
- name: a long condition
  base: rollout
  edits:
  - ['>= inputs', '> inputs']
- name: a variable comes and an input goes
  base: rollout
  edits:
  - ['    rounds:', "    spare: { type: int, init: 0 }\n    rounds:"]
  - ["  careful: { type: boolean, default: true }\n", '']
  - ['when: inputs.careful, ', '']
report: |
  # tools
  body[repair].allowed-tools + Bash  - Edit
  changed  body[repair].allowed-tools  + Bash  - Edit  (line 27)
  # a tool list removed
  body[repair].allowed-tools Read, Edit → no list
  changed  body[repair].allowed-tools  Read, Edit → no list  (line 23)
  # a prompt
  body[repair].prompt reworded: - "the smallest safe fix." + "any fix, quickly."
  changed  body[repair].prompt  reworded: - "the smallest safe fix." + "any fix, quickly."  (line 28)
      The rollout is red (attempt ${state.attempts}). Make [-the smallest safe fix.-]{+any fix, quickly.+}
  # a command and its guard
  body[redeploy].cmd ./deploy.sh --canary → ./deploy.sh --canary --force, body[redeploy].when state.status == 'red' → always
  removed  body[redeploy].when  state.status == 'red' → always  (was line 35)
  changed  body[redeploy].cmd  ./deploy.sh --canary → ./deploy.sh --canary --force  (line 36)
      ./deploy.sh --canary{+ --force+}
  # a request
  body[report].request.method POST → PUT, body[report].request.headers.Accept application/json → not set, and 1 more change
  changed  body[report].request.method  POST → PUT  (line 39)
  removed  body[report].request.headers.Accept  application/json → not set  (was line 41)
  changed  body[report].request.body  {"ok": true, "tries": 1} → {"ok": 1, "tries": 1}  (line 42)
  # settings
  state.vars.errors.type int → number, state.vars.errors.init 100 → null, and 2 more changes
  changed  state.vars.errors.type  int → number  (line 13)
  changed  state.vars.errors.init  100 → null  (line 13)
  changed  caps.max_iterations  40 → 41  (line 46)
  removed  caps.budget.usd  4 → not set  (was line 48)
  # names that are also keys of the language
  state.vars.when.init 0 → 1, body[test].save.when $.a → $.b
  changed  state.vars.when.init  0 → 1  (line 6)
  changed  body[test].save.when  $.a → $.b  (line 9)
  # a long condition
  terminate.until …state.coverage >= inputs.coverage_floor → …state.coverage > inputs.coverage_floor
  changed  terminate.until  …state.coverage >= inputs.coverage_floor → …state.coverage > inputs.coverage_floor  (line 45)
      state.failing == 0 && state.coverage [->=-]{+>+} inputs.coverage_floor
  # a variable comes and an input goes
  inputs.careful - {"default": true, "required": false, "type": "boolean"}, body[backup].when inputs.careful → always, and 1 more change
  removed  inputs.careful  - {"default": true, "required": false, "type": "boolean"}  (was line 8)
  added  state.vars.spare  + {"init": 0, "type": "int"}  (line 15)
  removed  body[backup].when  inputs.careful → always  (was line 28)
