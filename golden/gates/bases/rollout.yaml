loopspec: "0.1"
id: rollout
meta: { version: "2.0.0" }
pattern: plan-execute-reflect
inputs:
  hosts: { type: list, default: [{ name: a, live: true }, { name: b, live: false }] }
  coverage_floor: { type: number, default: 80 }
  careful: { type: boolean, default: true }
state:
  vars:
    failing: { type: int, init: 1 }
    coverage: { type: number, init: 0 }
    risk: { type: "enum[low,high]", init: high }
    region: { type: string, init: eu }
    note: { type: string, init: "" }
    rounds: { type: int, init: 0 }
body:
  - { id: test, kind: shell, cmd: ./test.sh --json, save: { failing: $.failing, coverage: $.coverage } }
  - id: fix
    when: state.failing > 0
    kind: agent
    harness: claude-code
    allowed-tools: [Read, "Edit(src/**)", "Bash(git diff:*)"]
    prompt: "Fix one failing test. ${state.note}"
    on_done: { incr: rounds }
  - { id: assess, kind: agent, harness: claude-code, allowed-tools: [Read], prompt: Rate the risk., save: { risk: $.risk } }
  - { id: sign-off, when: state.risk != 'low', kind: breakpoint, ask: Roll out?, strategy: quorum }
  - { id: backup, when: inputs.careful, kind: shell, cmd: "./backup.sh ${state.region}" }
  - id: each-host
    kind: reduce
    over: inputs.hosts
    as: host
    body:
      - { id: confirm, when: host.live, kind: breakpoint, ask: "Restart ${host.name}?" }
      - { id: restart, when: state.failing == 0, kind: shell, cmd: ./restart.sh, args: ["${host.name}"] }
  - id: report
    kind: http
    request:
      method: POST
      url: "https://ops.example.com/releases/${meta.version}"
      headers: { Authorization: "${env.OPS_TOKEN}", Accept: application/json }
      body: { ok: true, tries: 1 }
terminate:
  signal: oracle
  until: state.failing == 0 && state.coverage >= inputs.coverage_floor
caps:
  max_iterations: 6
  no_progress: { fingerprint: "state.failing + ':' + state.coverage", max_repeats: 3 }
  budget: { tokens: 90000, usd: 3, wallclock: 66m }
