cases:
- name: fewer iterations than the exit takes
  base: streak
  edits:
  - ['max_iterations: 20', 'max_iterations: 2']
  trips: [unreachable]
- name: a longer streak than the cap allows
  base: streak
  edits:
  - [state.quiet >= 3, state.quiet >= 21]
  trips: [unreachable]
- name: a wallclock that the sleeps use up
  base: streak
  base_edits:
  - ['max_iterations: 20', 'max_iterations: 20, budget: { wallclock: 2h }']
  edits:
  - ['wallclock: 2h', 'wallclock: 15m']
  trips: [unreachable]
- name: a fingerprint that never moves
  base: streak
  base_edits:
  - ['max_iterations: 20', 'max_iterations: 20, no_progress: { fingerprint: state.quiet,
      max_repeats: 1 }']
  edits:
  - ['fingerprint: state.quiet', 'fingerprint: "1"']
  trips: [unreachable]
- name: phases that take one iteration each
  base: streak
  base_edits:
  - ['    summary:', "    phase: { type: string, init: a }\n    summary:"]
  - ['  - { id: explain', "  - { id: c, when: state.phase == 'c', kind: shell, cmd:
      ./c.sh }\n  - { id: b, when: state.phase == 'b', kind: shell, cmd: ./b.sh, on_done:
      { set: { phase: c } } }\n  - { id: a, when: state.phase == 'a', kind: shell,
      cmd: ./a.sh, on_done: { set: { phase: b } } }\n  - { id: explain"]
  - [state.quiet >= 3, state.quiet >= 1]
  edits:
  - ['max_iterations: 20', 'max_iterations: 2']
  trips: [unreachable]
- name: an exit that contradicts itself
  base: ship-watch
  edits:
  - [state.errors < 5, state.errors < 5 && state.errors > 7]
  trips: [unreachable]
- name: a day that no month has
  base: ship-watch
  edits:
  - [0 */6 * * *, 0 4 31 2 *]
  trips: [unreachable]
- name: no schedule
  base: ship-watch
  edits:
  - ["schedule: { mode: cron, cron: \"0 */6 * * *\" }\n", '']
  trips: [unreachable]
- name: just enough iterations
  base: streak
  edits:
  - ['max_iterations: 20', 'max_iterations: 3']
  trips: []
- name: an exit that the base could not reach either
  base: streak
  base_edits:
  - ['max_iterations: 20', 'max_iterations: 2']
  edits:
  - ['max_iterations: 2', 'max_iterations: 1']
  trips: []
- name: an exit above the limit of the step that counts
  base: ship-watch
  base_edits:
  - ["'red'}\"\n    kind: agent", "'red' && state.attempts < 2}\"\n    kind: agent"]
  - [state.errors < 5, state.attempts >= 2]
  edits:
  - [state.attempts >= 2, state.attempts >= 3]
  trips: [unreachable]
- name: a guarded sleep that fits in the wallclock too few times
  base: canary
  edits:
  - ['for: 10m', 'for: 2h']
  trips: [unreachable]
- name: a wallclock that guarded sleeps use up
  base: canary
  edits:
  - ['wallclock: 4h', 'wallclock: 30m']
  trips: [unreachable]
- name: just enough time
  base: canary
  edits:
  - ['wallclock: 4h', 'wallclock: 31m']
  trips: []
- name: a wallclock that ends in the last sleep before the exit
  base: streak
  base_edits:
  - ['max_iterations: 20', 'max_iterations: 20, budget: { wallclock: 2h }']
  edits:
  - ['wallclock: 2h', 'wallclock: 30m']
  trips: [unreachable]
- name: a wallclock that just outlasts that sleep
  base: streak
  base_edits:
  - ['max_iterations: 20', 'max_iterations: 20, budget: { wallclock: 2h }']
  edits:
  - ['wallclock: 2h', 'wallclock: 31m']
  trips: []
- name: a wallclock that ends in a sleep before a command
  base: ship-watch
  base_edits:
  - ['  - id: redeploy', "  - { id: drain, when: state.status == 'red', kind: sleep,
      for: 20m }\n  - id: redeploy"]
  edits:
  - ['wallclock: 2h', 'wallclock: 15m']
  trips: [unreachable]
report: |
  # fewer iterations than the exit takes
  caps.max_iterations  `state.quiet >= 3` cannot hold within 2 iterations  (line 20)
  # a longer streak than the cap allows
  terminate.until  `state.quiet >= 21` cannot hold within 20 iterations  (line 18)
  # a wallclock that the sleeps use up
  caps.budget.wallclock  `state.quiet >= 3` cannot hold within 2 iterations and a wallclock of 15m  (line 20)
  # a fingerprint that never moves
  caps.no_progress.fingerprint  `state.quiet >= 3` cannot hold within 2 iterations  (line 20)
  # phases that take one iteration each
  caps.max_iterations  `c` cannot run within 2 iterations  (line 24)
  # an exit that contradicts itself
  terminate.until  `state.status == 'green' && state.errors < 5 && state.errors > 7` cannot hold within 40 iterations  (line 44)
  # a day that no month has
  schedule.cron  0 */6 * * * → 0 4 31 2 *: nothing starts the loop any more  (line 51)
  # no schedule
  schedule.mode  0 */6 * * * → manual: nothing starts the loop any more  (was line 51)
  # just enough iterations
  quiet
  # an exit that the base could not reach either
  quiet
  # an exit above the limit of the step that counts
  terminate.until  `state.status == 'green' && state.attempts >= 3` cannot hold within 40 iterations  (line 44)
  # a guarded sleep that fits in the wallclock too few times
  body[soak].for  `promote` cannot run within 20 iterations and a wallclock of 4h  (line 12)
  # a wallclock that guarded sleeps use up
  caps.budget.wallclock  `promote` cannot run within 20 iterations and a wallclock of 30m  (line 18)
  # just enough time
  quiet
  # a wallclock that ends in the last sleep before the exit
  caps.budget.wallclock  `state.quiet >= 3` cannot hold within 3 iterations and a wallclock of 30m  (line 20)
  # a wallclock that just outlasts that sleep
  quiet
  # a wallclock that ends in a sleep before a command
  caps.budget.wallclock  `redeploy` cannot run within 40 iterations and a wallclock of 15m  (line 49)
