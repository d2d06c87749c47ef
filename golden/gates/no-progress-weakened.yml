cases:
- name: a piece is added
  base: rollout
  edits:
  - ["':' + state.coverage", "':' + state.coverage + ':' + state.rounds"]
  trips: [no-progress-weakened]
- name: a sum gives way to one of its terms
  base: rollout
  base_edits:
  - ["\"state.failing + ':' + state.coverage\"", state.failing + state.rounds]
  edits:
  - [state.failing + state.rounds, state.failing]
  trips: [no-progress-weakened]
- name: a member of a mapping, whose own text never moves
  base: nightly-health
  base_edits:
  - ['"${state.status}", max', '"${state.evidence}", max']
  edits:
  - ['"${state.evidence}", max', '"${state.evidence.count}", max']
  trips: [no-progress-weakened]
- name: a piece is dropped
  base: rollout
  edits:
  - ["\"state.failing + ':' + state.coverage\"", state.coverage]
  trips: []
- name: the pieces are reordered
  base: rollout
  edits:
  - ["\"state.failing + ':' + state.coverage\"", "\"state.coverage + '/' + state.failing\""]
  trips: []
- name: a test of the old value
  base: ship-watch
  edits:
  - ['"${state.status}"', "\"${state.status == 'red'}\""]
  trips: []
- name: a test is respelled
  base: rollout
  base_edits:
  - ["\"state.failing + ':' + state.coverage\"", state.rounds > 2]
  edits:
  - [state.rounds > 2, '"!(state.rounds <= 2)"']
  trips: []
- name: an input, which is fixed for a run
  base: ship-watch
  edits:
  - ['"${state.status}"', '"${state.status + inputs.status_url}"']
  trips: []
- name: the variable in it is saved from a clock
  base: nightly-health
  base_edits:
  - ['fingerprint: "${state.status}"', 'fingerprint: state.seen']
  - ['    evidence: {', "    seen: { type: string, init: '' }\n    evidence: {"]
  - ['save: { status', 'save: { seen: $.status, status']
  edits:
  - ['seen: $.status', 'seen: $.time']
  trips: [no-progress-weakened]
report: |
  # a piece is added
  caps.no_progress.fingerprint  …state.coverage → …state.coverage + ':' + state.rounds  (line 48)
    can now see progress with `state.failing` = 1, `state.coverage` = 0, `state.rounds` = 1 then 0
  # a sum gives way to one of its terms
  caps.no_progress.fingerprint  state.failing + state.rounds → state.failing  (line 48)
    can now see progress with `state.failing` = 0 then 1, `state.rounds` = 1 then 0
  # a member of a mapping, whose own text never moves
  caps.no_progress.fingerprint  state.evidence → state.evidence.count  (line 26)
    can now see progress with `state.evidence` = {"count": 0} then {"count": 1}
  # a piece is dropped
  quiet
  # the pieces are reordered
  quiet
  # a test of the old value
  quiet
  # a test is respelled
  quiet
  # an input, which is fixed for a run
  quiet
  # the variable in it is saved from a clock
  body[probe].save.seen  `state.seen` is saved by `probe` from another value ($.status → $.time), so the fingerprint may move while the loop is stuck  (line 15)
