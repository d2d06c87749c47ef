cases:
- name: a new counter
  base: ship-watch
  edits:
  - ['    attempts:', "    ships: { type: int, init: 0 }\n    attempts:"]
  - ['cmd: ./deploy.sh --canary', "cmd: ./deploy.sh --canary\n    on_done: { incr:
      ships }"]
  unfinished: {resumable: 2}
  trips: [unfinished-runs]
- name: a counter that was declared ahead of its use
  base: ship-watch
  base_edits:
  - ['    attempts:', "    ships: { type: int, init: 0 }\n    attempts:"]
  edits:
  - [state.errors < 5, state.errors < 5 || !(state.ships >= 0)]
  unfinished: {resumable: 2}
  trips: [unfinished-runs]
- name: a saved variable is read for the first time
  base: ship-watch
  base_edits:
  - ['    attempts:', "    slow: { type: int, init: 1 }\n    attempts:"]
  - ['errors: "$.errors"', 'errors: "$.errors", slow: $.slow']
  edits:
  - [state.errors < 5, state.errors < 5 && state.slow == 0]
  unfinished: {resumable: 2}
  trips: []
- name: a variable that is read gets another type
  base: ship-watch
  edits:
  - ['errors: { type: int', 'errors: { type: number']
  unfinished: {resumable: 2}
  trips: [unfinished-runs]
- name: a reworded prompt in mid-iteration
  base: ship-watch
  edits:
  - [smallest, least]
  unfinished: {resumable: 1, midIteration: 1}
  trips: [instructions-changed, unfinished-runs]
- name: a narrower guard in mid-iteration
  base: ship-watch
  edits:
  - ["'red'}\"\n    kind: shell", "'red' && iteration < 9}\"\n    kind: shell"]
  unfinished: {resumable: 1, midIteration: 1}
  trips: [effect-removed, unfinished-runs]
- name: a question inserted in mid-iteration
  base: ship-watch
  edits:
  - ['  - id: repair', "  - { id: first, kind: breakpoint, ask: Start? }\n  - id:
      repair"]
  unfinished: {resumable: 1, midIteration: 1}
  trips: [unfinished-runs]
- name: tools reordered in mid-iteration
  base: ship-watch
  edits:
  - ['[Read, Edit]', '[Edit, Read]']
  unfinished: {resumable: 1, midIteration: 1}
  trips: [unfinished-runs]
- name: the exit action is no part of an iteration
  base: streak
  edits:
  - [closing note, last word]
  unfinished: {resumable: 1, midIteration: 1}
  trips: []
- name: a new counter with no run to resume
  base: ship-watch
  edits:
  - ['    attempts:', "    ships: { type: int, init: 0 }\n    attempts:"]
  - ['cmd: ./deploy.sh --canary', "cmd: ./deploy.sh --canary\n    on_done: { incr:
      ships }"]
  unfinished: {resumable: 0}
  trips: []
- name: a new variable that is only saved
  base: ship-watch
  edits:
  - ['    attempts:', "    seen: { type: json }\n    attempts:"]
  - ['errors: "$.errors"', 'errors: "$.errors", seen: $']
  unfinished: {resumable: 1, midIteration: 1}
  trips: []
- name: a reworded prompt between iterations
  base: ship-watch
  edits:
  - [smallest, least]
  unfinished: {resumable: 2}
  trips: [instructions-changed]
- name: a rename, a question and a sleep in mid-iteration
  base: ship-watch
  edits:
  - ['id: redeploy', 'id: ship']
  - [with this fix?, now?]
  - ['for: 5m', 'for: 9m']
  unfinished: {resumable: 1, midIteration: 1}
  trips: [instructions-changed]
- name: a command as a block scalar in mid-iteration
  base: ship-watch
  unfinished: {resumable: 1, midIteration: 1}
  edits:
  - ['cmd: ./deploy.sh --canary', "cmd: |\n      ./deploy.sh --canary"]
  trips: [unfinished-runs]
- name: a header in another case in mid-iteration
  base: ship-watch
  unfinished: {resumable: 1, midIteration: 1}
  edits:
  - [Authorization, authorization]
  trips: [unfinished-runs]
- name: an empty tool list in mid-iteration
  base: lint-sweep
  unfinished: {resumable: 1, midIteration: 1}
  edits:
  - ['harness: codex', "harness: codex\n        allowed-tools: []"]
  trips: [unfinished-runs]
- name: an envelope that nothing saves in mid-iteration
  base: rollout
  unfinished: {resumable: 1, midIteration: 1}
  edits:
  - ['    kind: http', "    kind: http\n    envelope: true"]
  trips: [unfinished-runs]
- name: a renamed variable
  base: ship-watch
  unfinished: {resumable: 1}
  edits:
  - ['    attempts:', '    tries:']
  - [state.attempts, state.tries]
  - ['incr: attempts', 'incr: tries']
  trips: [unfinished-runs]
report: |
  # a new counter
  state.vars.ships  the candidate uses `state.ships`, but a run that resumes does not hold it, and ignores its `init`  (line 14)
    2 runs can still resume
  # a counter that was declared ahead of its use
  state.vars.ships  the candidate is the first to use `state.ships`, and a run that began before it was declared does not hold it  (line 14)
    2 runs can still resume
  # a saved variable is read for the first time
  quiet
  # a variable that is read gets another type
  state.vars.errors  the candidate uses `state.errors`, but a run that resumes holds it as `int`  (line 13)
    2 runs can still resume
  # a reworded prompt in mid-iteration
  body[repair].prompt  a run that replays `repair` meets another `prompt`  (line 28)
    1 run stopped in mid-iteration
  # a narrower guard in mid-iteration
  body[redeploy].when  a run that replays `redeploy` may find that other steps run  (line 35)
    1 run stopped in mid-iteration
  # a question inserted in mid-iteration
  body[first]  a run that replays `repair` meets `first` in its place  (line 23)
    1 run stopped in mid-iteration
  # tools reordered in mid-iteration
  body[repair].allowed-tools  a run that replays `repair` meets another `allowed-tools`  (line 27)
    1 run stopped in mid-iteration
  # the exit action is no part of an iteration
  quiet
  # a new counter with no run to resume
  quiet
  # a new variable that is only saved
  quiet
  # a reworded prompt between iterations
  quiet
  # a rename, a question and a sleep in mid-iteration
  quiet
  # a command as a block scalar in mid-iteration
  body[redeploy].cmd  a run that replays `redeploy` meets another `cmd`  (line 37)
    1 run stopped in mid-iteration
  # a header in another case in mid-iteration
  body[check].request.headers  a run that replays `check` meets another `headers`  (line 21)
    1 run stopped in mid-iteration
  # an empty tool list in mid-iteration
  body[each-package].body[fix].allowed-tools  a run that replays `fix` meets another `allowed-tools`  (line 21)
    1 run stopped in mid-iteration
  # an envelope that nothing saves in mid-iteration
  body[report].envelope  a run that replays `report` meets another `envelope`  (line 38)
    1 run stopped in mid-iteration
  # a renamed variable
  state.vars.tries  the candidate uses `state.tries`, but a run that resumes does not hold it, and ignores its `init`  (line 14)
    1 run can still resume
