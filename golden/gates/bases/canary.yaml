loopspec: "0.1"
id: canary
pattern: plan-execute-reflect
state:
  vars:
    phase: { type: "enum[new,canary,live,rolled]", init: new }
    errors: { type: number, init: 1 }
    probes: { type: int, init: 0 }
body:
  - { id: confirm, when: state.phase == 'new', kind: breakpoint, ask: Ship it? }
  - { id: start, when: state.phase == 'new', kind: shell, cmd: ./canary.sh, on_done: { set: { phase: canary } } }
  - { id: soak, when: state.phase == 'canary', kind: sleep, for: 10m }
  - { id: probe, when: state.phase == 'canary', kind: shell, cmd: ./probe.sh, save: { errors: $.rate }, on_done: { incr: probes } }
  - { id: undo, when: state.phase == 'canary' && state.errors > 0.02, kind: shell, cmd: ./undo.sh, on_done: { set: { phase: rolled } } }
  - { id: promote, when: state.phase == 'canary' && state.probes >= 3, kind: shell, cmd: ./promote.sh, on_done: { set: { phase: live } } }
  - { id: page, when: state.errors > 0.1, kind: http, request: { method: POST, url: "https://pager.example.com" } }
terminate: { signal: state-predicate, until: state.phase == 'live' || state.phase == 'rolled' }
caps: { max_iterations: 20, budget: { wallclock: 4h }, on_cap_exceeded: fail }
retry: { max: 2, backoff_ms: 2000 }
