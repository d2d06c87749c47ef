cases:
- name: a channel swapped
  base: ship-watch
  edits:
  - ['[ops]', '[vendor]']
  trips: [notification-expansion, notification-removed]
- name: a louder policy
  base: ship-watch
  edits:
  - [on-failure, always]
  trips: []
report: |
  # a channel swapped
  notify.channels[0]  + vendor  (line 57)
  # a louder policy
  quiet
