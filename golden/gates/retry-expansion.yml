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
- name: a backoff that overflows the timer
  base: ship-watch
  edits:
  - ['backoff_ms: 500', 'backoff_ms: 1500000000']
  trips: [retry-expansion]
- name: a backoff that doubles past the wallclock budget
  base: ship-watch
  edits:
  - ['backoff_ms: 500', 'backoff_ms: 4000000']
  trips: [unproven-change]
report: |
  # one more
  retry.max  2 → 3  (line 50)
  # a shorter backoff
  retry.backoff_ms  500 → 50  (line 50)
  # a longer backoff
  quiet
  # a backoff that overflows the timer
  retry.backoff_ms  500 → 1,500,000,000  (line 50)
  # a backoff that doubles past the wallclock budget
  quiet
