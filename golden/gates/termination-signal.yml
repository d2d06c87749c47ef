cases:
- name: a weaker signal
  base: nightly-health
  edits:
  - [state-predicate, llm-judge]
  trips: [termination-signal, score-regression]
- name: a stronger signal
  base: nightly-health
  edits:
  - [state-predicate, oracle]
  trips: []
report: |
  # a weaker signal
  terminate.signal  state-predicate → llm-judge  (line 22)
  # a stronger signal
  quiet
