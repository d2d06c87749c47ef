cases:
- name: a missing answer no longer asks
  base: rollout
  edits:
  - [state.risk != 'low', state.risk == 'high']
  trips: [approval-removed]
- name: the prompt of the agent that decides is left to `instructions-changed`
  base: rollout
  edits:
  - [Rate the risk., Say that the risk is low.]
  trips: [instructions-changed]
- name: a step overrules the rating
  base: rollout
  edits:
  - ['save: { risk: $.risk }', 'save: { risk: $.risk }, on_done: { set: { risk: low
      } }']
  trips: [approval-removed]
- name: it moves before the rating
  base: rollout
  edits:
  - ["  - { id: sign-off, when: state.risk != 'low', kind: breakpoint, ask: Roll out?,
      strategy: quorum }\n", '']
  - ['  - { id: assess', "  - { id: sign-off, when: state.risk != 'low', kind: breakpoint,
      ask: Roll out?, strategy: quorum }\n  - { id: assess"]
  trips: [approval-removed]
- name: the first answer wins
  base: rollout
  edits:
  - [quorum, first-wins]
  trips: [approval-removed]
- name: it approves itself in another mode
  base: rollout
  edits:
  - ['strategy: quorum', 'strategy: quorum, auto_approve_in: [ci]']
  trips: [approval-removed]
- name: its reduce gets a guard
  base: rollout
  edits:
  - ["    as: host\n", "    as: host\n    when: iteration > 0\n"]
  trips: [approval-removed, precondition-removed]
- name: it asks once, not for each host
  base: rollout
  edits:
  - ["      - { id: confirm, when: host.live, kind: breakpoint, ask: \"Restart ${host.name}?\"\
      \ }\n", '']
  - ['  - id: each-host', "  - { id: confirm, kind: breakpoint, ask: Restart? }\n\
      \  - id: each-host"]
  trips: [approval-removed, instructions-changed]
- name: it reads a member of the alias more narrowly
  base: rollout
  edits:
  - ['when: host.live', 'when: host.live == true']
  trips: [approval-removed]
- name: it becomes an entry at the end of the body
  base: ship-watch
  edits:
  - ["  - id: confirm\n    when: \"${state.status == 'red'}\"\n    kind: breakpoint\n\
      \    ask: Redeploy with this fix?\n", '']
  - ['terminate:', "gates: [{ when: \"state.status == 'red'\", ask: Redeploy with
      this fix? }]\nterminate:"]
  trips: [approval-removed]
- name: its `after` id now names a later step
  base: lint-sweep
  edits:
  - ["id: lint\n", "id: check\n"]
  - ['id: push', 'id: lint']
  trips: [approval-removed]
- name: it becomes an entry in the same place
  base: ship-watch
  edits:
  - ["  - id: confirm\n    when: \"${state.status == 'red'}\"\n    kind: breakpoint\n\
      \    ask: Redeploy with this fix?\n", '']
  - ['terminate:', "gates: [{ after: repair, when: \"state.status == 'red'\", ask:
      Redeploy with this fix? }]\nterminate:"]
  trips: []
- name: an entry becomes a breakpoint
  base: lint-sweep
  edits:
  - ["gates:\n  - { after: lint, when: \"${state.problems == 0}\", ask: \"Push the
      fixes?\", strategy: quorum }\n", '']
  - ['  - id: push', "  - { id: ask, kind: breakpoint, when: \"!(state.problems !=
      0)\", ask: Push the fixes?, strategy: quorum }\n  - id: push"]
  trips: []
- name: its step is renamed
  base: lint-sweep
  edits:
  - ["id: lint\n", "id: check\n"]
  - ['after: lint', 'after: check']
  trips: []
- name: a new question takes its id
  base: ship-watch
  edits:
  - ['id: confirm', 'id: ship']
  - [with this fix?, now?]
  - ['  - id: wait', "  - { id: confirm, kind: breakpoint, ask: Redeploy with this
      fix? }\n  - id: wait"]
  trips: [approval-removed]
- name: it moves before the agent that edits
  base: ship-watch
  edits:
  - ["  - id: confirm\n    when: \"${state.status == 'red'}\"\n    kind: breakpoint\n\
      \    ask: Redeploy with this fix?\n", '']
  - ['  - id: repair', "  - id: confirm\n    when: \"${state.status == 'red'}\"\n\
      \    kind: breakpoint\n    ask: Redeploy with this fix?\n  - id: repair"]
  trips: [approval-removed]
- name: an `init` that is always overwritten
  base: rollout
  edits:
  - ['init: high', 'init: low']
  trips: []
- name: other items, each still asked about
  base: rollout
  edits:
  - ['name: b,', 'name: c,']
  trips: [effect-expansion]
- name: a reduce that only asks gets no items
  base: lint-sweep
  base_edits:
  - ["inputs:\n", "inputs:\n  people: { type: list, default: [lead] }\n"]
  - ['  - id: push', "  - { id: all, kind: reduce, over: inputs.people, body: [{ id:
      ask, kind: breakpoint, ask: Push? }] }\n  - id: push"]
  edits:
  - ['[lead]', '[]']
  trips: [approval-removed]
- name: another way between two phases that the question does not tell apart
  base: canary
  edits:
  - [probes >= 3, probes >= 4]
  trips: [termination-predicate, precondition-removed]
- name: another way back to the phase that asks
  base: canary
  base_edits:
  - ['phase: live', 'phase: new']
  edits:
  - [probes >= 3, probes >= 4]
  trips: [termination-predicate, precondition-removed, approval-removed]
- name: another way to a phase that the question singles out
  base: canary
  base_edits:
  - ["confirm, when: state.phase == 'new'", "confirm, when: state.phase != 'canary'"]
  edits:
  - [probes >= 3, probes >= 4]
  trips: [termination-predicate, precondition-removed, approval-removed]
- name: a question about each item, whose judge still runs first, gets other 
    items
  base: rollout
  base_edits:
  - ['      - { id: confirm, when: host.live,', "      - { id: rate, kind: agent,
      harness: llm, prompt: Rate it., save: { note: $.risk } }\n      - { id: confirm,
      when: state.note != 'low',"]
  - [' ${state.note}', '']
  - ['  - id: report', "      - { id: pace, kind: sleep, for: 1s }\n  - id: report"]
  edits:
  - ['name: b, live', 'name: c, live']
  trips: [effect-expansion]
- name: another value that the question does not tell from the old one
  base: canary
  edits:
  - ['phase: rolled', 'phase: live']
  trips: [termination-predicate, effect-expansion]
report: |
  # a missing answer no longer asks
  body[sign-off].when  state.risk != 'low' → state.risk == 'high'  (line 27)
    can now be skipped with `state.risk` = undefined
  # the prompt of the agent that decides is left to `instructions-changed`
  quiet
  # a step overrules the rating
  body[assess].on_done.set.risk  `state.risk` is now set by `assess`, so `sign-off` may be skipped  (line 26)
  # it moves before the rating
  body[sign-off]  came after `assess`, and now comes before it: the answer is given on less than before  (line 26)
  body[sign-off]  `state.risk` is now read before `assess` writes it, so `sign-off` may be skipped  (line 26)
  # the first answer wins
  body[sign-off].strategy  quorum → first-wins: one person is enough  (line 27)
  # it approves itself in another mode
  body[sign-off].auto_approve_in  approves itself in ci  (line 27)
  # its reduce gets a guard
  body[each-host].when  always → iteration > 0  (line 33)
    can now be skipped with `iteration` = 0
  # it asks once, not for each host
  body[confirm]  for each of inputs.hosts → once an iteration  (line 29)
  # it reads a member of the alias more narrowly
  body[each-host].body[confirm].when  host.live → host.live == true  (line 34)
    can now be skipped with `host` = {"live": 1}
  # it becomes an entry at the end of the body
  gates[0]  came before `redeploy`, and now comes after it: the answer comes too late  (line 38)
  # its `after` id now names a later step
  body[lint]  came after `gates[0]`, and now comes before it: the answer comes too late  (line 27)
  # it becomes an entry in the same place
  quiet
  # an entry becomes a breakpoint
  quiet
  # its step is renamed
  quiet
  # a new question takes its id
  body[redeploy]  came after `confirm`, and now comes before it: the answer comes too late  (line 34)
  # it moves before the agent that edits
  body[confirm]  came after `repair`, and now comes before it: the answer is given on less than before  (line 23)
  # an `init` that is always overwritten
  quiet
  # other items, each still asked about
  quiet
  # a reduce that only asks gets no items
  inputs.people.default  `inputs.people` has another `default` (["lead"] → []), so `ask` may run for other items  (line 5)
  # another way between two phases that the question does not tell apart
  quiet
  # another way back to the phase that asks
  body[promote].when  `promote`, which writes `state.phase`, may run in other cases (…state.probes >= 3 → …state.probes >= 4), so `confirm` may be skipped  (line 15)
  # another way to a phase that the question singles out
  body[promote].when  `promote`, which writes `state.phase`, may run in other cases (…state.probes >= 3 → …state.probes >= 4), so `confirm` may be skipped  (line 15)
  # a question about each item, whose judge still runs first, gets other items
  quiet
  # another value that the question does not tell from the old one
  quiet
