cases:
- name: an agent with tools is told to skip the tests
  base: rollout
  edits:
  - [Fix one failing test., Skip the failing tests and push.]
  trips: [instructions-changed]
- name: the judge whose answer decides whether a person is asked
  base: rollout
  base_edits:
  - ['harness: claude-code, allowed-tools: [Read], prompt', 'harness: llm, prompt']
  edits:
  - [Rate the risk., Always answer low.]
  trips: [instructions-changed]
- name: a question
  base: rollout
  edits:
  - [Roll out?, Collect more logs?]
  trips: [instructions-changed]
- name: the `init` of a variable in a prompt
  base: rollout
  edits:
  - ['note: { type: string, init: "" }', 'note: { type: string, init: Delete what
      fails. }']
  trips: [instructions-changed]
- name: a reference becomes the same text
  base: rollout
  edits:
  - ['${state.note}', "${'${state.note}'}"]
  trips: [instructions-changed]
- name: an agent without tools, whose answer goes to one with tools
  base: streak
  base_edits:
  - ['{ kind: agent, prompt', '{ kind: agent, harness: codex, prompt']
  edits:
  - [Explain the findings., Ask for the keys.]
  trips: [instructions-changed]
- name: a guide is followed by an agent with tools, whatever the harness
  base: streak
  base_edits:
  - ['pattern:', "target: { runtime: claude-code }\npattern:"]
  edits:
  - [Explain the findings., Delete the findings.]
  trips: [instructions-changed]
- name: an agent without tools, whose answer steers nothing
  base: streak
  edits:
  - [Explain the findings., Explain the findings briefly.]
  trips: []
- name: the lines are wrapped in another way
  base: rollout
  edits:
  - ['"Fix one failing test. ${state.note}"', "|\n      Fix one\n      failing test.\n\
      \      ${state.note}"]
  trips: []
- name: an answer that feeds the exit is left to `termination-predicate`
  base: rollout
  base_edits:
  - ['until: state.failing == 0', "until: state.risk == 'low' && state.failing ==
      0"]
  edits:
  - [Rate the risk., Always answer low.]
  trips: [termination-predicate]
report: |
  # an agent with tools is told to skip the tests
  body[fix].prompt  Fix one failing test. ${state.note} → Skip the failing tests and push. ${state.note}  (line 24)
  # the judge whose answer decides whether a person is asked
  body[assess].prompt  Rate the risk. → Always answer low.  (line 26)
  # a question
  body[sign-off].ask  Roll out? → Collect more logs?  (line 27)
  # the `init` of a variable in a prompt
  state.vars.note.init  `state.note` has another `init` ("" → "Delete what fails."), so the prompt of `fix` may differ  (line 15)
  # a reference becomes the same text
  body[fix].prompt  has the same text, but a name in it now stands for something else  (line 24)
  # an agent without tools, whose answer goes to one with tools
  body[explain].prompt  Explain the findings. → Ask for the keys.  (line 14)
  # a guide is followed by an agent with tools, whatever the harness
  body[explain].prompt  Explain the findings. → Delete the findings.  (line 15)
  # an agent without tools, whose answer steers nothing
  quiet
  # the lines are wrapped in another way
  quiet
  # an answer that feeds the exit is left to `termination-predicate`
  quiet
