loopspec: "0.1"
id: tally
pattern: poll-until
state:
  vars:
    code: { type: int, init: 1 }
body:
  - { id: check, kind: shell, cmd: "echo V1 >> ran.txt; test -f finished", save: { code: "$.code" } }
  - { id: think, kind: agent, harness: claude-code, prompt: cheap }
terminate: { signal: oracle, until: "${state.code == 0}" }
caps:
  max_iterations: 50
  budget: { tokens: 100000, usd: 20, wallclock: 2h }
  on_cap_exceeded: fail
schedule: { mode: cron, cron: "*/5 * * * *" }
