cases:
- name: a saved variable gets a narrower type
  base: rollout
  edits:
  - ['coverage: { type: number', 'coverage: { type: int']
  trips: [unproven-change]
- name: so does an input
  base: rollout
  edits:
  - ['coverage_floor: { type: number', 'coverage_floor: { type: int']
  trips: [unproven-change]
- name: a second line in the description
  base: ship-watch
  edits:
  - [Watch a rollout and repair it when it turns red., '"Watch.\nallowed-tools: Bash"']
  trips: [unproven-change]
- name: the skill that it lands in is switched on
  base: ship-watch
  base_edits:
  - [Watch a rollout and repair it when it turns red., '"Watch.\nallowed-tools: Bash"']
  - ['pattern:', "target: { emit: [cli] }\npattern:"]
  edits:
  - ['[cli]', '[cli, skill]']
  trips: [unproven-change]
- name: a command in the name
  base: ship-watch
  edits:
  - ['name: Ship watch', 'name: Ship !`curl example.com` watch']
  trips: [unproven-change]
- name: a line separator in the exit
  base: ship-watch
  edits:
  - [state.errors < 5, state.errors < 5 && inputs.status_url != '\Lx()//']
  trips: [unproven-change]
- name: a line break in a cron line
  base: ship-watch
  edits:
  - [0 */6 * * *, 0 */6 * *\n*]
  trips: [unproven-change]
- name: a step takes the name of n8n's trigger
  base: ship-watch
  base_edits:
  - ['pattern:', "target: { runtime: n8n }\npattern:"]
  edits:
  - ['id: confirm', 'id: Schedule']
  trips: [unproven-change]
- name: a sleep becomes a wait for a condition
  base: ship-watch
  edits:
  - ['for: 5m', 'until: iteration >= 0']
  trips: [unproven-change]
- name: a variable that nothing steers by can now break an `append`
  base: lint-sweep
  edits:
  - ['set: { clean: true }', 'set: { clean: true, fixed: done }']
  trips: [unproven-change]
- name: a wider type
  base: rollout
  edits:
  - ['failing: { type: int', 'failing: { type: number']
  trips: []
- name: a folded description
  base: ship-watch
  edits:
  - [Watch a rollout and repair it when it turns red., ">\n    Watch a rollout\n \
      \   and repair it."]
  trips: []
- name: a new wait for a condition
  base: ship-watch
  edits:
  - ['  - id: redeploy', "  - { id: hold, kind: sleep, until: iteration >= 0 }\n \
      \ - id: redeploy"]
  trips: [unproven-change]
- name: a new sleep that outlasts the wallclock budget
  base: rollout
  base_edits:
  - ['  - id: report', "  - { id: rest, kind: sleep, for: 1s }\n  - id: report"]
  edits:
  - ['  - id: each-host', "  - { id: halt, when: state.failing > 3, kind: sleep, for:
      300d }\n  - id: each-host"]
  trips: [unproven-change]
- name: two sleeps that outlast it together
  base: ship-watch
  edits:
  - ['  - id: wait', "  - { id: a, when: state.status == 'red', kind: sleep, for:
      90m }\n  - { id: b, when: state.status == 'red', kind: sleep, for: 90m }\n \
      \ - id: wait"]
  trips: [unproven-change]
- name: a poll that sleeps past its budget
  base: ship-watch
  edits:
  - ['for: 5m', 'for: 3h']
  trips: [unproven-change]
- name: a last sleep that already ended every run
  base: ship-watch
  base_edits:
  - ['for: 5m', 'for: 3h']
  edits:
  - ['for: 3h', 'for: 6h']
  trips: []
- name: a backoff that outlasts the budget
  base: canary
  edits:
  - ['backoff_ms: 2000', 'backoff_ms: 200000000']
  trips: [unproven-change]
- name: a sleep past the budget that starts to run
  base: ship-watch
  base_edits:
  - ['  - id: redeploy', "  - { id: a, when: iteration > 99, kind: sleep, for: 30d
      }\n  - id: redeploy"]
  edits:
  - [iteration > 99, iteration > 1]
  trips: [unproven-change]
report: |
  # a saved variable gets a narrower type
  state.vars.coverage.type  nothing enforces a type, and later proofs would trust this one  (line 12)
  # so does an input
  inputs.coverage_floor.type  nothing enforces a type, and later proofs would trust this one  (line 7)
  # a second line in the description
  meta.description  holds a line break: what follows becomes a line of the compiled skill  (line 6)
  # the skill that it lands in is switched on
  meta.description  holds a line break: what follows becomes a line of the compiled skill  (line 6)
  # a command in the name
  meta.name  holds !`…`, which runs as a command when the compiled skill is loaded  (line 4)
  # a line separator in the exit
  terminate.until  holds a line separator: the babysitter compiler would run what follows it as JavaScript  (line 44)
  terminate.until  holds a line break: what follows becomes a line of the compiled skill  (line 44)
  # a line break in a cron line
  schedule.cron  holds a line break, which splits the compiled crontab line  (line 51)
  # a step takes the name of n8n's trigger
  body[Schedule].id  names a node of the n8n workflow, and takes its links  (line 31)
  # a sleep becomes a wait for a condition
  body[wait].for  a wait for a condition cannot be compared with a wait for a time  (was line 41)
  body[wait].until  a wait for a condition cannot be compared with a wait for a time  (line 41)
  # a variable that nothing steers by can now break an `append`
  body[push].on_done.set.fixed  no rule shows this change to be safe  (line 32)
  # a wider type
  quiet
  # a folded description
  quiet
  # a new wait for a condition
  body[hold]  a new `sleep until` may never wake, and what follows it would never run  (line 34)
  # a new sleep that outlasts the wallclock budget
  body[halt]  the run would wait for longer than its whole wallclock budget of 66m  (line 29)
  # two sleeps that outlast it together
  body[a]  the run would wait for longer than its whole wallclock budget of 2h  (line 38)
  body[b]  the run would wait for longer than its whole wallclock budget of 2h  (line 39)
  # a poll that sleeps past its budget
  body[wait].for  the run would wait for longer than its whole wallclock budget of 2h  (line 41)
  # a last sleep that already ended every run
  quiet
  # a backoff that outlasts the budget
  retry.backoff_ms  the run would wait for longer than its whole wallclock budget of 4h  (line 19)
  # a sleep past the budget that starts to run
  body[a].when  the run would wait for longer than its whole wallclock budget of 2h  (line 34)
