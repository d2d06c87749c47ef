cases:
- name: a repair
  base: ship-watch
  base_edits:
  - ['max_iterations: 40', 'max_iterations: many']
  edits:
  - ['max_iterations: many', 'max_iterations: 4000']
  trips: [base-invalid]
- name: the fatal gates still apply
  base: ship-watch
  base_edits:
  - ['max_iterations: 40', 'max_iterations: many']
  edits:
  - ['max_iterations: many', 'max_iterations: 40']
  - ['id: ship-watch', 'id: other']
  trips: [loop-id, base-invalid]
- name: a base with warnings is valid
  base: ship-watch
  base_edits:
  - [backoff_ms, backof_ms]
  edits:
  - [backof_ms, backoff_ms]
  trips: [retry-expansion]
report: |
  # a repair
  caps.max_iterations  in the installed spec, expected a whole number, found the text `many`  (was line 46)
  # the fatal gates still apply
  caps.max_iterations  in the installed spec, expected a whole number, found the text `many`  (was line 46)
  # a base with warnings is valid
  quiet
