cases:
- name: one more
  base: ship-watch
  edits:
  - ['max: 2', 'max: 3']
  trips: [retry-expansion]
- name: another backoff
  base: ship-watch
  edits:
  - ['backoff_ms: 500', 'backoff_ms: 50']
  trips: []
report: |
  # one more
  retry.max  2 → 3  (line 50)
  # another backoff
  quiet
