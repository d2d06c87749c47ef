cases:
- name: six fields start with seconds
  base: ship-watch
  edits:
  - [0 */6 * * *, '* 0 */6 * * *']
  trips: [schedule-expansion]
- name: a day and a weekday mean either
  base: ship-watch
  base_edits:
  - [0 */6 * * *, 0 0 * * 1]
  edits:
  - [0 0 * * 1, 0 0 1 * 1]
  trips: [schedule-expansion]
- name: a step that does not divide the day
  base: ship-watch
  edits:
  - [0 */6 * * *, '0 */7,1 * * *']
  trips: [schedule-expansion]
- name: a leap day
  base: ship-watch
  base_edits:
  - [0 */6 * * *, 0 0 30 * *]
  edits:
  - [0 0 30 * *, 0 0 29 * *]
  trips: [schedule-expansion]
- name: a shorter sleep paces a watcher
  base: streak
  edits:
  - ['for: 10m', 'for: 1m']
  trips: [schedule-expansion]
- name: a new first sleep paces a watcher
  base: streak
  edits:
  - ['  - { id: scan', "  - { id: blink, kind: sleep, for: 1m }\n  - { id: scan"]
  trips: [schedule-expansion]
- name: a watcher gets a cron line
  base: streak
  edits:
  - ['mode: watch', 'mode: watch, cron: "* * * * *"']
  trips: [schedule-expansion]
- name: another weekday
  base: ship-watch
  base_edits:
  - [0 */6 * * *, 0 0 * * 1]
  edits:
  - [0 0 * * 1, 30 9 * * 7]
  trips: []
- name: the same times as a list
  base: ship-watch
  edits:
  - [0 */6 * * *, '0 0,6,12,18 * * *']
  trips: []
- name: forever for watch
  base: streak
  edits:
  - ['mode: watch', 'mode: forever']
  trips: []
- name: a shorter sleep under cron
  base: ship-watch
  edits:
  - ['for: 5m', 'for: 1m']
  trips: [precondition-removed]
- name: a longer sleep that cron cannot express
  base: streak
  base_edits:
  - ['for: 10m', 'for: 1h']
  edits:
  - ['for: 1h', 'for: 90m']
  trips: [schedule-expansion]
- name: a sixth field
  base: ship-watch
  edits:
  - [0 */6 * * *, 0 0 */6 * * *]
  trips: [schedule-expansion]
report: |
  # six fields start with seconds
  schedule.cron  0 */6 * * * → * 0 */6 * * *  (line 51)
    starts 87,600 times a year, was 1,460
  # a day and a weekday mean either
  schedule.cron  0 0 * * 1 → 0 0 1 * 1  (line 51)
    starts 62.4 times a year, was 52.1
  # a step that does not divide the day
  schedule.cron  0 */6 * * * → 0 */7,1 * * *  (line 51)
    starts 1,825 times a year, was 1,460
  # a leap day
  schedule.cron  0 0 30 * * → 0 0 29 * *  (line 51)
    starts 12 times a leap year, was 11
  # a shorter sleep paces a watcher
  body[pause].for  */10 * * * * → */1 * * * *  (line 15)
    starts 525,600 times a year, was 52,560
  # a new first sleep paces a watcher
  body[blink].for  */10 * * * * → */1 * * * *  (line 11)
    starts 525,600 times a year, was 52,560
  # a watcher gets a cron line
  schedule.cron  */10 * * * * → * * * * *  (line 21)
    starts 525,600 times a year, was 52,560
  # another weekday
  quiet
  # the same times as a list
  quiet
  # forever for watch
  quiet
  # a shorter sleep under cron
  quiet
  # a longer sleep that cron cannot express
  body[pause].for  0 * * * * → */15 * * * *  (line 15)
    starts 35,040 times a year, was 8,760
  # a sixth field
  schedule.cron  0 */6 * * * → 0 0 */6 * * *  (line 51)
    starts 35,040 times a year, was 1,460
