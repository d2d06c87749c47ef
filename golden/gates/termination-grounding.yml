cases:
- name: the exit also trusts an agent
  base: rollout
  edits:
  - ['until: state.failing == 0', "until: state.risk == 'low' && state.failing ==
      0"]
  trips: [termination-grounding, score-regression]
- name: the exit also waits for a counter
  base: ship-watch
  edits:
  - [state.status == 'green' && state.errors < 5, state.status == 'green' && 
      state.errors < 5 && state.attempts >= 0]
  trips: []
report: |
  # the exit also trusts an agent
  terminate.until  external → mixed  (line 45)
  # the exit also waits for a counter
  quiet
