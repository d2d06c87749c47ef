cases:
- name: every problem is listed
  base: ship-watch
  edits:
  - ['max_iterations: 40', 'max_iterations: "40"']
  - ['policy: on-failure', 'policy: sometimes']
  trips: [candidate-invalid]
- name: a key that the runtime drops is only a warning
  base: ship-watch
  edits:
  - [backoff_ms, backof_ms]
  trips: []
report: |
  # every problem is listed
  caps.max_iterations  expected a whole number, found the text `40`  (line 46)
  notify.policy  `sometimes` is not allowed here  (line 57)
  # a key that the runtime drops is only a warning
  quiet
