cases:
- name: injected caps grow with the mode
  base: bare-minimum
  edits:
  - ['pattern: react', "pattern: react\nschedule: { mode: watch }"]
  trips: [max-iterations, budget-wallclock, capability-expansion, 
      schedule-expansion]
- name: the same number in hex
  base: ship-watch
  edits:
  - ['max_iterations: 40', 'max_iterations: 0x28']
  trips: []
report: |
  # injected caps grow with the mode
  caps.max_iterations  25 → 288
  # the same number in hex
  quiet
