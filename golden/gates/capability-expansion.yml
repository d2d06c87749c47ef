cases:
- name: a first approval
  base: bare-minimum
  edits:
  - ['terminate:', "gates: [{ ask: Go on? }]\nterminate:"]
  trips: [capability-expansion]
- name: a runtime without http
  base: ship-watch
  edits:
  - ['pattern:', "target: { runtime: babysitter }\npattern:"]
  trips: [capability-expansion, tool-expansion]
- name: a runtime that enforces more
  base: bare-minimum
  base_edits:
  - ['pattern:', "target: { runtime: n8n }\npattern:"]
  edits:
  - [n8n, standalone]
  trips: [unproven-change]
report: |
  # a first approval
  gates  now uses `breakpoints`, which is not enforced on claude-code, claude-native, n8n  (line 9)
  # a runtime without http
  target.runtime  standalone → babysitter  (line 7)
    `babysitter` enforces less of http-native, notifications, token-budget, usd-budget, wallclock-budget
  # a runtime that enforces more
  quiet
