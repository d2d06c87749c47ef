cases:
- name: a tightening that the recipe refuses
  base: nightly-health
  edits:
  - ['max_iterations: 8', 'max_iterations: 1']
  trips: [fixtures]
- name: a misspelt recipe
  base: nightly-health
  edits:
  - [repo-health-doctor, repo-health-doktor]
  trips: [fixtures, recipe-detached]
- name: an unknown recipe that the base names too
  base: nightly-health
  base_edits:
  - [repo-health-doctor, in-house]
  edits:
  - ['max_iterations: 8', 'max_iterations: 1']
  trips: []
report: |
  # a tightening that the recipe refuses
  fixtures[success]  expected `completed` with 1 agent call, but it ended `stopped` with 1 agent call after 1 iteration, at the `max_iterations` cap
  # a misspelt recipe
  provenance.recipe.name  `repo-health-doktor` is not a built-in recipe, so it has no fixtures to replay  (line 4)
  # an unknown recipe that the base names too
  quiet
