cases:
- name: the default is higher
  base: ship-watch
  edits:
  - ["  max_files: 50\n", '']
  trips: [artifact-ceilings]
- name: artifacts dropped
  base: ship-watch
  edits:
  - ["artifacts:\n  include: [\"reports/**/*.md\", \"metrics/*.json\"]\n  exclude:
      [\"reports/private/**\"]\n  max_files: 50\n  max_bytes: 1000000\n", '']
  trips: []
report: |
  # the default is higher
  artifacts.max_files  50 → 1,000  (was line 55)
  # artifacts dropped
  quiet
