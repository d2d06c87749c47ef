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
  trips: [notification-removed]
- name: every status, without repeats
  base: ship-watch
  base_edits:
  - [on-failure, always]
  edits:
  - [always, on-change]
  trips: []
- name: only failures
  base: ship-watch
  base_edits:
  - [on-failure, on-change]
  edits:
  - [on-change, on-failure]
  trips: [notification-removed]
- name: the key is deleted
  base: ship-watch
  edits:
  - ["notify: { policy: on-failure, channels: [ops] }\n", '']
  trips: [score-regression, notification-removed]
report: |
  # no channel left, behind a hook that keeps the score
  notify.channels[0]  `ops` no longer hears  (was line 57)
  # one of two channels dropped
  notify.channels[1]  `dev` no longer hears  (was line 57)
  # every status, without repeats
  quiet
  # only failures
  notify.policy  on-change → on-failure: only failures are told  (line 57)
  # the key is deleted
  notify.policy  on-failure → never: no one is told  (was line 57)
