loopspec: "0.1"
id: gone
meta:
  name: Ship watch
  version: "1.0.0"
  description: Watch a rollout and repair it when it turns red.
pattern: poll-until
inputs:
  status_url: { type: string, default: "https://ci.example.com/status" }
state:
  vars:
    status: { type: "enum[pending,red,green]", init: pending }
    errors: { type: int, init: 100 }
    attempts: { type: int, init: 0 }
body:
  - id: check
    kind: http
    request:
      method: GET
      url: "${inputs.status_url}"
      headers: { Authorization: "Bearer ${env.CI_TOKEN}" }
    save: { status: "$.state", errors: "$.errors" }
  - id: repair
    when: "${state.status == 'red'}"
    kind: agent
    harness: claude-code
    allowed-tools: [Read, Edit]
    prompt: "The rollout is red (attempt ${state.attempts}). Make the smallest safe fix."
    on_done: { incr: attempts }
  - id: confirm
    when: "${state.status == 'red'}"
    kind: breakpoint
    ask: Redeploy with this fix?
  - id: redeploy
    when: "${state.status == 'red'}"
    kind: shell
    cmd: ./deploy.sh --canary
  - id: wait
    when: "${state.status == 'pending'}"
    kind: sleep
    for: 5m
terminate:
  signal: oracle
  until: "${state.status == 'green' && state.errors < 5}"
caps:
  max_iterations: 40
  no_progress: { fingerprint: "${state.status}", max_repeats: 6 }
  budget: { tokens: 100000, usd: 4, wallclock: 2h }
  on_cap_exceeded: fail
retry: { max: 2, backoff_ms: 500 }
schedule: { mode: cron, cron: "0 */6 * * *" }
artifacts:
  include: ["reports/**/*.md", "metrics/*.json"]
  exclude: ["reports/private/**"]
  max_files: 50
  max_bytes: 1000000
notify: { policy: on-failure, channels: [ops] }
observe: { trace: journal }
