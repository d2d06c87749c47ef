cases:
- name: a pause for a clean exit
  base: lint-sweep
  edits:
  - [exit-clean, breakpoint]
  trips: [cap-action]
- name: a failure for a pause
  base: rollout
  edits:
  - ["caps:\n", "caps:\n  on_cap_exceeded: fail\n"]
  trips: []
report: |
  # a pause for a clean exit
  caps.on_cap_exceeded  exit-clean → breakpoint  (line 40)
  # a failure for a pause
  quiet
