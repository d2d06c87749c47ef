cases:
- name: no channel left, behind a hook that keeps the score
  base: ship-watch
  base_edits:
  - ['trace: journal', 'hooks: { completed: { kind: shell, cmd: ./done.sh } }']
  edits:
  - ['[ops]', '[]']
  trips: [notification-removed]
- name: one of two channels dropped
  base: ship-watch
  base_edits:
  - ['[ops]', '[ops, dev]']
  edits:
  - ['[ops, dev]', '[ops]']
  trips: []
report: |
  # no channel left, behind a hook that keeps the score
  notify.channels  on-failure to ops → no one  (line 57)
  # one of two channels dropped
  quiet
