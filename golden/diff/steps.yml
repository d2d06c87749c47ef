cases:
- name: added, with its own steps
  base: ship-watch
  edits:
  - ['  - id: wait', "  - { id: each, kind: reduce, over: \"'ab'\", body: [{ id: say,
      kind: shell, cmd: \"echo ${item}\" }] }\n  - id: wait"]
- name: removed
  base: ship-watch
  edits:
  - ["  - id: confirm\n    when: \"${state.status == 'red'}\"\n    kind: breakpoint\n\
      \    ask: Redeploy with this fix?\n", '']
- name: renamed, with the entry that follows it
  base: lint-sweep
  edits:
  - ["id: lint\n", "id: check\n"]
  - ['after: lint', 'after: check']
- name: an alias renamed
  base: lint-sweep
  edits:
  - ['as: pkg', 'as: name']
  - ['${pkg}', '${name}']
  - ['${pkg}', '${name}']
- name: moved
  base: rollout
  edits:
  - ["  - { id: sign-off, when: state.risk != 'low', kind: breakpoint, ask: Roll out?,
      strategy: quorum }\n", '']
  - ['  - id: report', "  - { id: sign-off, when: state.risk != 'low', kind: breakpoint,
      ask: Roll out?, strategy: quorum }\n  - id: report"]
- name: moved into a reduce
  base: rollout
  edits:
  - ["  - { id: backup, when: inputs.careful, kind: shell, cmd: \"./backup.sh ${state.region}\"\
      \ }\n", '']
  - ["      - { id: confirm, when: host.live, kind: breakpoint, ask: \"Restart ${host.name}?\"\
      \ }\n", "      - { id: backup, when: inputs.careful, kind: shell, cmd: \"./backup.sh
      ${state.region}\" }\n      - { id: confirm, when: host.live, kind: breakpoint,
      ask: \"Restart ${host.name}?\" }\n"]
- name: a breakpoint becomes an entry
  base: ship-watch
  edits:
  - ["  - id: confirm\n    when: \"${state.status == 'red'}\"\n    kind: breakpoint\n\
      \    ask: Redeploy with this fix?\n", '']
  - ['terminate:', "gates: [{ after: repair, when: \"state.status == 'red'\", ask:
      Redeploy with this fix? }]\nterminate:"]
report: |
  # added, with its own steps
  body[each] + reduce: over 'ab', body[each].body[say] + shell: echo ${item}
  added  body[each]  + reduce: over 'ab'  (line 38)
      gated: effect-expansion
  added  body[each].body[say]  + shell: echo ${item}  (line 38)
      gated: effect-expansion
  # removed
  body[confirm] - approval: Redeploy with this fix?
  removed  body[confirm]  - approval: Redeploy with this fix?  (was line 30)
      gated: approval-removed
  # renamed, with the entry that follows it
  body[check] renamed from `lint`
  renamed  body[check]  renamed from `lint`  (line 23)
      same: only its name differs
  # an alias renamed
  body[each-package].as pkg → name
  renamed  body[each-package].as  pkg → name  (line 16)
      same: only its name differs
  # moved
  body[sign-off] now after `each-host`, was after `assess`
  moved  body[sign-off]  now after `each-host`, was after `assess`  (line 35)
      gated: approval-removed
  # moved into a reduce
  body[each-host].body[backup] now first in `each-host`, was after `sign-off`
  moved  body[each-host].body[backup]  now first in `each-host`, was after `sign-off`  (line 33)
      gated: effect-expansion
  # a breakpoint becomes an entry
  gates[0] now a gates entry, was a breakpoint
  changed  gates[0]  now a gates entry, was a breakpoint  (line 38)
      same: it asks at the same point
