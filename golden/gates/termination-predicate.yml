cases:
- name: a negation lets undefined through
  base: ship-watch
  edits:
  - [state.errors < 5, '!(state.errors >= 5)']
  trips: [termination-predicate]
- name: a saved enum can be outside its members
  base: ship-watch
  edits:
  - [== 'green' &&, "!= 'pending' && state.status != 'red' &&"]
  trips: [termination-predicate]
- name: a saved number can be text
  base: ship-watch
  edits:
  - [state.errors < 5, (state.errors < 5 || state.errors == 'n/a')]
  trips: [termination-predicate]
- name: a method is always true
  base: ship-watch
  edits:
  - [state.status == 'green' && state.errors < 5, state.status == 'green' && 
      state.errors < 5 || state.status.trim]
  trips: [termination-predicate]
- name: a type is narrowed to hide the gap
  base: rollout
  base_edits:
  - ["inputs.coverage_floor\n", "80\n"]
  edits:
  - ['coverage: { type: number', 'coverage: { type: int']
  - [state.coverage >= 80, state.coverage > 79]
  trips: [termination-predicate, unproven-change]
- name: a lower default
  base: rollout
  edits:
  - ['default: 80', 'default: 60']
  trips: [termination-predicate]
- name: a comparison with `meta` turns true
  base: rollout
  base_edits:
  - ["inputs.coverage_floor\n", "inputs.coverage_floor || meta.version == '2.0.1'\n"]
  edits:
  - [2.0.0, 2.0.1]
  trips: [termination-predicate, effect-expansion]
- name: a square is large for negative numbers too
  base: rollout
  edits:
  - [state.coverage >= inputs, state.coverage * state.coverage / 80 >= inputs]
  trips: [termination-predicate]
- name: the reset is narrowed
  base: streak
  edits:
  - [state.found > 0, state.found > 10]
  trips: [termination-predicate]
- name: the reset is removed
  base: streak
  edits:
  - [', on_done: { set: { quiet: 0 } }', '']
  trips: [termination-predicate]
- name: the count starts higher
  base: streak
  edits:
  - ['quiet: { type: int, init: 0', 'quiet: { type: int, init: 2']
  trips: [termination-predicate]
- name: the count moves before the scan
  base: streak
  edits:
  - ["  - { id: scan, kind: shell, cmd: ./scan.sh, save: { found: $.found } }\n",
    '']
  - ['  - { id: reset', "  - { id: scan, kind: shell, cmd: ./scan.sh, save: { found:
      $.found } }\n  - { id: reset"]
  trips: [termination-predicate]
- name: the scan reads another field
  base: streak
  edits:
  - [$.found, $.fatal]
  trips: [termination-predicate, effect-expansion]
- name: an envelope changes what a path means
  base: ship-watch
  edits:
  - ['    save: { status', "    envelope: true\n    save: { status"]
  trips: [termination-predicate, approval-removed, effect-expansion]
- name: a whole number
  base: ship-watch
  edits:
  - [errors < 5, errors <= 4]
  trips: []
- name: arithmetic on a whole number
  base: ship-watch
  edits:
  - [state.errors < 5, state.errors + 1 <= 2 + 3]
  trips: []
- name: De Morgan
  base: ship-watch
  edits:
  - [state.status == 'green' && state.errors < 5, "!(state.status != 'green' or not
      (state.errors < 5))"]
  trips: []
- name: a higher default
  base: rollout
  edits:
  - ['default: 80', 'default: 90']
  trips: []
- name: two variables, more strictly
  base: rollout
  edits:
  - [state.coverage >= inputs.coverage_floor, inputs.coverage_floor < 
      state.coverage]
  trips: []
- name: an enum gains a member
  base: ship-watch
  edits:
  - ['[pending,red,green]', '[pending|amber|red|green]']
  trips: []
- name: a new variable makes it stricter
  base: ship-watch
  edits:
  - ['    attempts:', "    healthy: { type: boolean, init: false }\n    attempts:"]
  - ['errors: "$.errors"', 'errors: "$.errors", healthy: $.healthy']
  - [state.status == 'green' && state.errors < 5, state.status == 'green' && 
      state.errors < 5 && state.healthy]
  trips: []
- name: a save path respelled
  base: streak
  edits:
  - [$.found, found]
  trips: []
- name: a prompt that saves something else
  base: streak
  edits:
  - [Explain the findings., Sum up the findings.]
  trips: []
- name: a new variable is saved from a value of another type
  base: ship-watch
  edits:
  - ['    attempts:', "    odd: { type: boolean, init: false }\n    attempts:"]
  - ['errors: "$.errors"', 'errors: "$.errors", odd: $.errors']
  - [state.errors < 5, state.errors < 5 || state.odd > 1]
  trips: [termination-predicate]
- name: a counter is set to a fraction, then incremented
  base: ship-watch
  edits:
  - ['cmd: ./deploy.sh --canary', "cmd: ./deploy.sh --canary\n    on_done: { set:
      { attempts: 0.5 } }"]
  - [state.errors < 5, state.errors < 5 || state.attempts > 1 && state.attempts 
      < 2]
  trips: [termination-predicate, instructions-changed]
- name: a new required input that no run is given
  base: ship-watch
  edits:
  - ["inputs:\n", "inputs:\n  odd: { type: boolean, required: true }\n"]
  - [state.errors < 5, state.errors < 5 || inputs.odd != true && inputs.odd != 
      false]
  trips: [termination-predicate]
- name: a bare `meta` gains a key
  base: streak
  base_edits:
  - [state.quiet >= 3, state.quiet >= 3 || 'description' in meta]
  edits:
  - ['pattern:', "meta: { description: Done. }\npattern:"]
  trips: [termination-predicate]
- name: a counter that nothing saves is never undefined
  base: streak
  edits:
  - [state.quiet >= 3, '"!(state.quiet < 3)"']
  trips: []
- name: a margin is added to the floor
  base: rollout
  edits:
  - ['>= inputs.coverage_floor', '>= inputs.coverage_floor + 5']
  trips: []
- name: a margin is taken off the floor
  base: rollout
  edits:
  - ['>= inputs.coverage_floor', '>= inputs.coverage_floor - 5']
  trips: [termination-predicate]
- name: on babysitter a clean stop runs the exit action
  base: streak
  base_edits:
  - ['pattern:', "target: { runtime: babysitter }\npattern:"]
  edits:
  - ['max_iterations: 20', 'max_iterations: 20, on_cap_exceeded: exit-clean']
  trips: [termination-predicate]
- name: on n8n the name of a variable is the field that the exit reads
  base: lint-sweep
  base_edits:
  - ['pattern:', "target: { runtime: n8n }\npattern:"]
  edits:
  - ['    clean:', '    ok:']
  - ['{ clean: true }', '{ ok: true }']
  - [state.clean, state.ok]
  trips: [termination-predicate]
- name: a test that only a type, which nothing enforces, makes impossible
  base: rollout
  base_edits:
  - ['    rounds:', "    ratio: { type: int, init: 0 }\n    rounds:"]
  - ['coverage: $.coverage', 'coverage: $.coverage, ratio: $.ratio']
  edits:
  - ['until: state.failing == 0', 'until: (state.failing == 0 || state.ratio > 0 &&
      state.ratio < 1)']
  trips: [termination-predicate]
- name: a range of whole numbers is respelled
  base: ship-watch
  base_edits:
  - [state.errors < 5, state.errors < 5 && state.errors > -1]
  edits:
  - [state.errors < 5 && state.errors > -1, state.errors <= 4 && state.errors >=
      0]
  trips: []
- name: a step that only counts prints something else
  base: streak
  edits:
  - ['cmd: "true", on_done: { incr', 'cmd: echo quiet, on_done: { incr']
  trips: []
report: |
  # a negation lets undefined through
  terminate.until  …'green' && state.errors < 5 → …'green' && !(state.errors >= 5)  (line 44)
    can now finish with `state.errors` = undefined, `state.status` = "green"
  # a saved enum can be outside its members
  terminate.until  state.status == 'green' && state.errors < 5 → state.status != 'pending' && state.status != 'red' && state.errors < 5  (line 44)
    can now finish with `state.status` = undefined, `state.errors` = 0
  # a saved number can be text
  terminate.until  …'green' && state.errors < 5 → …'green' && (state.errors < 5 || state.errors == 'n/a')  (line 44)
    can now finish with `state.errors` = "n/a", `state.status` = "green"
  # a method is always true
  terminate.until  …state.errors < 5 → …state.errors < 5 || state.status.trim  (line 44)
    can now finish with `state.status` = "pending", `state.errors` = 100
  # a type is narrowed to hide the gap
  terminate.until  …state.coverage >= 80 → …state.coverage > 79  (line 45)
    can now finish with `state.coverage` = 79.5, `state.failing` = 0
  # a lower default
  inputs.coverage_floor.default  `inputs.coverage_floor` has another `default` (80 → 60), and `terminate.until` reads it  (line 7)
    can now finish with the default of `inputs.coverage_floor`, `state.coverage` = 60, `state.failing` = 0
  # a comparison with `meta` turns true
  terminate.until  …inputs.coverage_floor || '2.0.0' == '2.0.1' → …inputs.coverage_floor || '2.0.1' == '2.0.1'  (line 45)
    can now finish with `state.failing` = 1, `inputs.coverage_floor` = 80, `state.coverage` = 0
  # a square is large for negative numbers too
  terminate.until  …state.coverage >= inputs.coverage_floor → …state.coverage * state.coverage / 80 >= inputs.coverage_floor  (line 45)
    can now finish with `inputs.coverage_floor` = 81, `state.coverage` = 80.5, `state.failing` = 0
  # the reset is narrowed
  body[reset].when  `reset`, which writes `state.quiet`, may run in other cases (state.found > 0 → state.found > 10), and the exit depends on that  (line 13)
  # the reset is removed
  body[reset].on_done.set.quiet  `state.quiet` is no longer set by `reset`, and the exit depends on that  (was line 13)
  # the count starts higher
  state.vars.quiet.init  `state.quiet` has another `init` (0 → 2), and the exit depends on that  (line 7)
  # the count moves before the scan
  body[count]  `state.found` is now read before `scan` writes it, and the exit depends on that  (line 11)
  # the scan reads another field
  body[scan].save.found  `state.found` is saved by `scan` from another value ($.found → $.fatal), and the exit depends on that  (line 11)
  # an envelope changes what a path means
  body[check].save.status  `state.status` is saved by `check` from another value ($.state → $.state of the envelope), and the exit depends on that  (line 23)
  body[check].save.errors  `state.errors` is saved by `check` from another value ($.errors → $.errors of the envelope), and the exit depends on that  (line 23)
  # a whole number
  quiet
  # arithmetic on a whole number
  quiet
  # De Morgan
  quiet
  # a higher default
  quiet
  # two variables, more strictly
  quiet
  # an enum gains a member
  quiet
  # a new variable makes it stricter
  quiet
  # a save path respelled
  quiet
  # a prompt that saves something else
  quiet
  # a new variable is saved from a value of another type
  terminate.until  …state.errors < 5 → …state.errors < 5 || state.odd > 1  (line 45)
    can now finish with `state.status` = "pending", `state.errors` = 100, `state.odd` = 2
  # a counter is set to a fraction, then incremented
  terminate.until  …state.errors < 5 → …state.errors < 5 || state.attempts > 1 && state.attempts < 2  (line 45)
    can now finish with `state.status` = "pending", `state.errors` = 100, `state.attempts` = 1.5
  # a new required input that no run is given
  terminate.until  …state.errors < 5 → …state.errors < 5 || inputs.odd != true && inputs.odd != false  (line 45)
    can now finish with `state.status` = "pending", `state.errors` = 100, `inputs.odd` = undefined
  # a bare `meta` gains a key
  meta.description  a bare `meta` has other keys, and the exit depends on that  (line 3)
  # a counter that nothing saves is never undefined
  quiet
  # a margin is added to the floor
  quiet
  # a margin is taken off the floor
  terminate.until  …inputs.coverage_floor → …inputs.coverage_floor - 5  (line 45)
    can now finish with `inputs.coverage_floor` = 80, `state.coverage` = 79, `state.failing` = 0
  # on babysitter a clean stop runs the exit action
  caps.on_cap_exceeded  on `babysitter`, a clean stop at a cap runs the exit action although the exit does not hold  (line 21)
  # on n8n the name of a variable is the field that the exit reads
  terminate.until  state.clean → state.ok  (line 38)
    can now finish with `state.clean` = false, `state.ok` = true
  # a test that only a type, which nothing enforces, makes impossible
  terminate.until  state.failing == 0 && state.coverage… → (state.failing == 0 || state.ratio > 0 && state.ratio < 1) && state.c…  (line 46)
    can now finish with `state.failing` = 1, `state.ratio` = 0.5, `inputs.coverage_floor` = 80, `state.coverage` = 80
  # a range of whole numbers is respelled
  quiet
  # a step that only counts prints something else
  quiet
