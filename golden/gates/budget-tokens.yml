cases:
- name: gone
  base: ship-watch
  edits:
  - ['tokens: 100000, ', '']
  trips: [budget-tokens]
- name: the same with an exponent
  base: ship-watch
  edits:
  - ['tokens: 100000', 'tokens: 1e5']
  trips: []
report: |
  # gone
  caps.budget.tokens  100,000 → no limit  (was line 48)
  # the same with an exponent
  quiet
