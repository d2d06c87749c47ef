loopspec: "0.1"
id: tally
pattern: poll-until
state:
  vars:
    done: { type: boolean, init: false }
body:
  - { id: check, kind: shell, cmd: "echo V1 >> ran.txt", save: { done: "$.done" } }
  - { id: think, kind: agent, harness: claude-code, prompt: cheap }
terminate: { signal: oracle, until: "${state.done == true}" }
caps:
  max_iterations: 50
  budget: { tokens: 100000, usd: 20, wallclock: 2h }
  on_cap_exceeded: fail
schedule: { mode: cron, cron: "*/5 * * * *" }
