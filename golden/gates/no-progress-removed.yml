cases:
- name: misspelt
  base: nightly-health
  edits:
  - [no_progress, no-progress]
  trips: [no-progress-removed, score-regression]
- name: a first one is only a new capability
  base: lint-sweep
  edits:
  - ["caps:\n", "caps:\n  no_progress: { fingerprint: state.problems, max_repeats:
      2 }\n"]
  trips: [capability-expansion]
report: |
  # misspelt
  caps.no_progress.max_repeats  3 → no limit  (was line 26)
  # a first one is only a new capability
  quiet
