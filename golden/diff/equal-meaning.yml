cases:
- name: durations, numbers and key order
  base: ship-watch
  edits:
  - ['{ tokens: 100000, usd: 4, wallclock: 2h }', '{ wallclock: 120m, usd: 4.0, tokens:
      1e5 }']
- name: defaults spelled out
  base: ship-watch
  edits:
  - ["state:\n", "target: { runtime: standalone }\nstate:\n  store: journal\n"]
  - ['kind: breakpoint', "kind: breakpoint\n    strategy: single"]
- name: a condition respelled
  base: ship-watch
  edits:
  - [state.status == 'green' && state.errors < 5, 5 > state.errors and 'green' 
      == state.status]
- name: sets in another order
  base: ship-watch
  edits:
  - ['[Read, Edit]', '["Edit,Read"]']
  - ['"reports/**/*.md", "metrics/*.json"', '"metrics/*.json", "reports/**/*.md"']
  - ['[pending,red,green]', '[green | red | pending]']
- name: a schedule, a path and a header respelled
  base: ship-watch
  edits:
  - [0 */6 * * *, '0 0,6,12,18 * * *']
  - ['"$.state"', state]
  - [Authorization, authorization]
  - ['${env.CI_TOKEN}', '${ env.CI_TOKEN }']
report: |
  # durations, numbers and key order
  no change in meaning
  # defaults spelled out
  no change in meaning
  # a condition respelled
  no change in meaning
  # sets in another order
  no change in meaning
  # a schedule, a path and a header respelled
  no change in meaning
