loopspec: "0.1"
id: green-build
meta:
  description: Mend the nightly build, and ask before pushing the fix.
pattern: react
state:
  vars:
    failures: { type: int, init: -1 }
    attempts: { type: int, init: 0 }
body:
  - id: test
    kind: shell
    cmd: ./run-tests.sh --json
    save: { failures: "$.failures" }
  - id: mend
    when: "${state.failures > 0}"
    kind: agent
    harness: claude-code
    allowed-tools: [Read, Edit]
    prompt: "${state.failures} tests fail. Make the smallest fix."
    on_done: { incr: attempts }
  - id: confirm
    when: "${state.failures == 0}"
    kind: breakpoint
    ask: The build is green. Push the fix?
  - id: push
    when: "${state.failures == 0}"
    kind: shell
    cmd: git push origin nightly-fix
terminate:
  signal: oracle
  until: "${state.failures == 0}"
caps:
  max_iterations: 12
  no_progress: { fingerprint: "${state.failures}", max_repeats: 3 }
  budget: { tokens: 80000, usd: 3, wallclock: 1h }
  on_cap_exceeded: fail
notify: { policy: on-failure, channels: [builds] }
