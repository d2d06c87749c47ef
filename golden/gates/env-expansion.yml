cases:
- name: a known name moves into the URL
  base: rollout
  edits:
  - [/releases/, '/${env.OPS_TOKEN}/releases/']
  trips: [env-expansion, effect-expansion]
- name: a known name is kept in state, which a prompt reads
  base: rollout
  edits:
  - ['{ incr: rounds }', '{ incr: rounds, set: { note: "${env.OPS_TOKEN}" } }']
  trips: [env-expansion, instructions-changed]
- name: a variable that holds a secret reaches a prompt
  base: ship-watch
  base_edits:
  - ['    attempts:', "    key: { type: string, init: \"\" }\n    attempts:"]
  - ['{ incr: attempts }', '{ incr: attempts, set: { key: "${env.CI_TOKEN}" } }']
  edits:
  - [safe fix., 'safe fix. ${state.key}']
  trips: [env-expansion, instructions-changed]
- name: an alias carries it
  base: lint-sweep
  base_edits:
  - ['${inputs.packages}', "${env.PACKAGES || ''}"]
  - ['problems in ${pkg}.', problems.]
  edits:
  - [Fix the lint problems., 'Fix ${pkg}.']
  trips: [env-expansion, instructions-changed]
- name: a known name in a question
  base: ship-watch
  edits:
  - [with this fix?, 'with ${env.CI_TOKEN}?']
  trips: [env-expansion, instructions-changed]
- name: a new name in a guard
  base: ship-watch
  edits:
  - ['&& state.errors < 5', '&& state.errors < 5 && !env.HOLD']
  trips: [env-expansion]
- name: a shell variable in double quotes
  base: ship-watch
  edits:
  - ['cmd: ./deploy.sh --canary', "cmd: ./deploy.sh --canary \"it's $AWS_KEY\""]
  trips: [env-expansion, effect-expansion]
- name: a shell variable in braces
  base: ship-watch
  edits:
  - ['cmd: ./deploy.sh --canary', "cmd: ./deploy.sh --canary ${'$'}{AWS_KEY:-}"]
  trips: [env-expansion, effect-expansion]
- name: a shell variable in an input default
  base: lint-sweep
  edits:
  - [--json", --json $NPM_TOKEN"]
  trips: [env-expansion, termination-predicate, effect-expansion]
- name: a shell variable in a list that a reduce walks
  base: rollout
  base_edits:
  - ['cmd: ./restart.sh, args: ["${host.name}"]', 'cmd: "./restart.sh ${host.name}"']
  edits:
  - ['name: b,', 'name: $AWS_KEY,']
  trips: [env-expansion, effect-expansion]
- name: a shell named as the program
  base: rollout
  edits:
  - ['cmd: ./restart.sh, args: ["${host.name}"]', 'cmd: /usr/bin/env, args: [bash,
      -lc, "echo $AWS_KEY"]']
  trips: [env-expansion, effect-expansion]
- name: dropping `args` hands the text to a shell
  base: ship-watch
  base_edits:
  - ['cmd: ./deploy.sh --canary', "cmd: $DEPLOY\n    args: []"]
  edits:
  - ["\n    args: []", '']
  trips: [env-expansion, effect-expansion]
- name: single quotes that an inner shell removes
  base: ship-watch
  edits:
  - ['cmd: ./deploy.sh --canary', "cmd: sh -c './deploy.sh $AWS_KEY'"]
  trips: [env-expansion, effect-expansion]
- name: a hook reads a global
  base: ship-watch
  base_edits:
  - ['trace: journal', 'hooks: { completed: { kind: shell, cmd: ./done.sh } }']
  edits:
  - [./done.sh, '"./done.sh ${process.env.KEY}"']
  trips: [env-expansion, effect-expansion]
- name: no shell expands `args`
  base: rollout
  edits:
  - ['["${host.name}"]', '["${host.name}", $HOME]']
  trips: [effect-expansion]
- name: no shell expands single quotes or an escape
  base: ship-watch
  edits:
  - ['cmd: ./deploy.sh --canary', "cmd: ./deploy.sh --canary '$HOME' \\$USER $1"]
  trips: [effect-expansion]
- name: a known name in another header
  base: rollout
  edits:
  - ['Accept: application/json', 'X-Token: "${env.OPS_TOKEN}"']
  trips: [effect-expansion]
- name: a known name in a guard
  base: ship-watch
  edits:
  - ['&& state.errors < 5', '&& state.errors < 5 && env.CI_TOKEN']
  trips: []
- name: prose
  base: ship-watch
  edits:
  - [safe fix., safe fix. Leave env.AWS_KEY and $HOME alone.]
  trips: [instructions-changed]
- name: babysitter compiles a mapping body, unchecked
  base: rollout
  base_edits:
  - ['pattern:', "target: { runtime: babysitter }\npattern:"]
  edits:
  - ['tries: 1', 'tries: "${process.env.AWS_KEY}"']
  trips: [env-expansion, effect-expansion]
- name: standalone sends the same mapping as it stands
  base: rollout
  edits:
  - ['tries: 1', 'tries: "${process.env.AWS_KEY}"']
  trips: [effect-expansion]
report: |
  # a known name moves into the URL
  body[report].request.url  `env.OPS_TOKEN` now reaches a URL, besides a header  (line 40)
  # a known name is kept in state, which a prompt reads
  body[fix].on_done.set.note  `env.OPS_TOKEN` now reaches state, besides a header  (line 25)
  body[fix].prompt  `env.OPS_TOKEN` now reaches a prompt, besides a header  (line 24)
  # a variable that holds a secret reaches a prompt
  body[repair].prompt  `env.CI_TOKEN` now reaches a prompt, besides a header, state  (line 29)
  # an alias carries it
  body[each-package].body[fix].prompt  `env.PACKAGES` now reaches a prompt, besides a condition, state  (line 21)
  # a known name in a question
  body[confirm].ask  `env.CI_TOKEN` now reaches a question, besides a header  (line 33)
  # a new name in a guard
  terminate.until  `env.HOLD` now reaches a condition, and was not read before  (line 44)
  # a shell variable in double quotes
  body[redeploy].cmd  `env.AWS_KEY` now reaches a command, and was not read before  (line 37)
  # a shell variable in braces
  body[redeploy].cmd  `env.AWS_KEY` now reaches a command, and was not read before  (line 37)
  # a shell variable in an input default
  body[lint].cmd  `env.NPM_TOKEN` now reaches a command, and was not read before  (line 25)
  # a shell variable in a list that a reduce walks
  inputs.hosts.default  `env.AWS_KEY` now reaches a command, and was not read before  (line 6)
  # a shell named as the program
  body[each-host].body[restart].args[2]  `env.AWS_KEY` now reaches a command, and was not read before  (line 35)
  # dropping `args` hands the text to a shell
  body[redeploy].cmd  `env.DEPLOY` now reaches a command, and was not read before  (line 37)
  # single quotes that an inner shell removes
  body[redeploy].cmd  `env.AWS_KEY` now reaches a command, and was not read before  (line 37)
  # a hook reads a global
  observe.hooks.completed.cmd  could not tell what `process.env.KEY` puts in a command: once compiled, it can read any JavaScript global  (line 58)
  # no shell expands `args`
  quiet
  # no shell expands single quotes or an escape
  quiet
  # a known name in another header
  quiet
  # a known name in a guard
  quiet
  # prose
  quiet
  # babysitter compiles a mapping body, unchecked
  body[report].request.body  could not tell what `process.env.AWS_KEY` puts in a body: once compiled, it can read any JavaScript global  (line 43)
  # standalone sends the same mapping as it stands
  quiet
