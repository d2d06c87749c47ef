cases:
- name: caps left to injection
  base: bare-minimum
  base_edits:
  - ['terminate:', "caps: { max_iterations: 25, budget: { tokens: 200000, usd: 5,
      wallclock: 1h } }\nterminate:"]
  edits:
  - ["caps: { max_iterations: 25, budget: { tokens: 200000, usd: 5, wallclock: 1h
      } }\n", '']
  trips: [score-regression]
- name: a store that changes nothing
  base: ship-watch
  edits:
  - ["state:\n", "state:\n  store: memory\n"]
  trips: []
report: |
  # caps left to injection
  score  89 → 77 (caps 18.8 → 6.25)  (was line 9)
  # a store that changes nothing
  quiet
