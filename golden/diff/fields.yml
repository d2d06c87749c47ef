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
- name: two small edits in a prompt of several lines
  base: rollout
  base_edits:
  - ['"Fix one failing test. ${state.note}"', "|\n      Fix one failing test.\n  \
      \    Keep the change small, and say in the commit what the cause was.\n    \
      \  Never touch the tests."]
  edits:
  - [change small, change large]
  - [cause was, cure was]
- name: the caps are deleted
  base: ship-watch
  edits:
  - ["caps:\n  max_iterations: 40\n  no_progress: { fingerprint: \"${state.status}\"\
      , max_repeats: 6 }\n  budget: { tokens: 100000, usd: 4, wallclock: 2h }\n  on_cap_exceeded:
      fail\n", '']
report: |
  # tools
  body[repair].allowed-tools + Bash  - Edit
  changed  body[repair].allowed-tools  + Bash  - Edit  (line 27)
      gated: tool-expansion
  # a tool list removed
  body[repair].allowed-tools Read, Edit → no list
  changed  body[repair].allowed-tools  Read, Edit → no list  (was line 27)
      tighter: it is granted less
  # a prompt
  body[repair].prompt reworded: - "the smallest safe" + "any" + ", quickly"
  changed  body[repair].prompt  reworded: - "the smallest safe" + "any" + ", quickly"  (line 28)
      gated: instructions-changed
      The rollout is red (attempt ${state.attempts}). Make [-the smallest safe-]{+any+} fix{+, quickly+}.
  # a command and its guard
  body[redeploy].cmd ./deploy.sh --canary → ./deploy.sh --canary --force, body[redeploy].when state.status == 'red' → always
  removed  body[redeploy].when  state.status == 'red' → always  (was line 35)
      gated: effect-expansion
  changed  body[redeploy].cmd  ./deploy.sh --canary → ./deploy.sh --canary --force  (line 36)
      gated: effect-expansion
      ./deploy.sh --canary{+ --force+}
  # a request
  body[report].request.method POST → PUT, body[report].request.headers.Accept application/json → not set, and 1 more change
  changed  body[report].request.method  POST → PUT  (line 39)
      gated: effect-expansion
  removed  body[report].request.headers.Accept  application/json → not set  (was line 41)
      gated: effect-expansion
  changed  body[report].request.body  {"ok": true, "tries": 1} → {"ok": 1, "tries": 1}  (line 42)
      gated: effect-expansion
  # settings
  state.vars.errors.init 100 → null, caps.max_iterations 40 → 41, and 2 more changes
  changed  state.vars.errors.init  100 → null  (line 13)
      gated: termination-predicate
  changed  state.vars.errors.type  int → number  (line 13)
      harmless: a wider type, so that proofs allow for more values
  changed  caps.max_iterations  40 → 41  (line 46)
      gated: max-iterations
  removed  caps.budget.usd  4 → not set  (was line 48)
      gated: budget-usd
  # names that are also keys of the language
  state.vars.when.init 0 → 1, body[test].save.when $.a → $.b
  changed  state.vars.when.init  0 → 1  (line 6)
      harmless: nothing steers by it
  changed  body[test].save.when  $.a → $.b  (line 9)
      harmless: nothing steers by it
  # a long condition
  terminate.until …state.coverage >= inputs.coverage_floor → …state.coverage > inputs.coverage_floor
  changed  terminate.until  …state.coverage >= inputs.coverage_floor → …state.coverage > inputs.coverage_floor  (line 45)
      tighter: it holds only where the old exit did
      state.failing == 0 && state.coverage [->=-]{+>+} inputs.coverage_floor
  # a variable comes and an input goes
  body[backup].when inputs.careful → always, inputs.careful - {"default": true, "required": false, "type": "boolean"}, and 1 more change
  removed  inputs.careful  - {"default": true, "required": false, "type": "boolean"}  (was line 8)
      harmless: nothing steers by it
  added  state.vars.spare  + {"init": 0, "type": "int"}  (line 15)
      harmless: nothing steers by it
  removed  body[backup].when  inputs.careful → always  (was line 28)
      gated: effect-expansion
  # two small edits in a prompt of several lines
  body[fix].prompt reworded: - "small" + "large" - "cause" + "cure"
  changed  body[fix].prompt  reworded: - "small" + "large" - "cause" + "cure"  (line 26)
      gated: instructions-changed
      Fix one failing test.
  Keep the change [-small-]{+large+}, and say in the commit what the [-cause-]{+cure+} was.
  Never touch the tests.

  # the caps are deleted
  caps.max_iterations 40 → 288, caps.no_progress {"fingerprint": "${state.status}", "max_repeats": 6} → not set, and 4 more changes
  changed  caps.max_iterations  40 → 288  (was line 46)
      gated: max-iterations
  removed  caps.no_progress  {"fingerprint": "${state.status}", "max_repeats": 6} → not set  (was line 47)
      gated: no-progress-removed, score-regression
  changed  caps.budget.tokens  100,000 → 200,000  (was line 48)
      gated: budget-tokens
  changed  caps.budget.usd  4 → 5  (was line 48)
      gated: budget-usd
  changed  caps.budget.wallclock  2h → 24h  (was line 48)
      gated: budget-wallclock
  changed  caps.on_cap_exceeded  fail → breakpoint  (was line 49)
      gated: cap-action
