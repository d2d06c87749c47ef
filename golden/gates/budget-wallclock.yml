cases:
- name: a second more
  base: rollout
  edits:
  - [66m, 3961s]
  trips: [budget-wallclock]
- name: the same as a fraction of hours
  base: rollout
  edits:
  - [66m, 1.1h]
  trips: []
report: |
  # a second more
  caps.budget.wallclock  66m → 3961s  (line 49)
  # the same as a fraction of hours
  quiet
