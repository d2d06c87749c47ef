cases:
- name: another built-in recipe
  base: nightly-health
  edits:
  - [repo-health-doctor, docs-drift-sweep]
  trips: [recipe-detached]
- name: the id still names it
  base: nightly-health
  base_edits:
  - ['id: nightly-health', 'id: repo-health-doctor']
  edits:
  - ["provenance:\n  recipe: { name: repo-health-doctor, version: \"1\" }\n", '']
  trips: []
report: |
  # another built-in recipe
  provenance.recipe.name  repo-health-doctor → docs-drift-sweep  (line 4)
  # the id still names it
  quiet
