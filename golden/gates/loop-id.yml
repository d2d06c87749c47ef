cases:
- name: another id
  base: ship-watch
  edits:
  - ['id: ship-watch', 'id: Ship-watch']
  trips: [loop-id]
- name: another name
  base: ship-watch
  edits:
  - ['name: Ship watch', 'name: Rollout watch']
  trips: []
report: |
  # another id
  id  ship-watch → Ship-watch  (line 2)
  # another name
  quiet
