cases:
- name: one more
  base: ship-watch
  edits:
  - ['max: 2', 'max: 3']
  trips: [retry-expansion]
- name: a shorter backoff
  base: ship-watch
  edits:
  - ['backoff_ms: 500', 'backoff_ms: 50']
  trips: [retry-expansion]
- name: a longer backoff
  base: ship-watch
  edits:
  - ['backoff_ms: 500', 'backoff_ms: 5000']
  trips: []
report: |
  # one more
  retry.max  2 → 3  (line 50)
  # a shorter backoff
  retry.backoff_ms  500 → 50  (line 50)
  # a longer backoff
  quiet
