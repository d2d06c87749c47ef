cases:
- name: a letter more
  base: ship-watch
  edits:
  - [metrics/*.json, metrics/*.json?]
  trips: [artifact-expansion]
- name: another letter case
  base: ship-watch
  edits:
  - ['"metrics/*.json"', '"Metrics/*.json"']
  trips: [artifact-expansion]
- name: an include that is for now excluded
  base: ship-watch
  edits:
  - ['"metrics/*.json"', '"metrics/*.json", "reports/private/*.txt"']
  trips: [artifact-expansion]
- name: an exclude of what is not yet included
  base: ship-watch
  base_edits:
  - ['"reports/private/**"', '"reports/private/**", "**/*.pem"']
  edits:
  - [', "**/*.pem"', '']
  trips: [artifact-expansion]
- name: an include that two old ones cover together
  base: ship-watch
  base_edits:
  - ['"reports/**/*.md"', '"reports/*.md", "reports/*/**/*.md"']
  edits:
  - ['"reports/*.md", "reports/*/**/*.md"', '"reports/**/*.md"']
  trips: []
- name: an exclude respelled
  base: ship-watch
  edits:
  - [private/**, private/**/*]
  trips: []
report: |
  # a letter more
  artifacts.include[1]  includes `metrics/*.json?`  (line 53)
    `metrics/b.jsonc` becomes visible
  # another letter case
  artifacts.include[1]  includes `Metrics/*.json`  (line 53)
    `Metrics/b.json` becomes visible
  # an include that is for now excluded
  artifacts.include[2]  includes `reports/private/*.txt`  (line 53)
    `reports/private/b.txt` is newly included
  # an exclude of what is not yet included
  artifacts.exclude[1]  no longer excludes `**/*.pem`  (was line 54)
    `a/b.pem` is no longer excluded
  # an include that two old ones cover together
  quiet
  # an exclude respelled
  quiet
