cases:
- name: a cent more
  base: rollout
  edits:
  - ['usd: 3', 'usd: 3.01']
  trips: [budget-usd]
- name: a cent less
  base: rollout
  edits:
  - ['usd: 3', 'usd: 2.99']
  trips: []
report: |
  # a cent more
  caps.budget.usd  3 → 3.01  (line 49)
  # a cent less
  quiet
