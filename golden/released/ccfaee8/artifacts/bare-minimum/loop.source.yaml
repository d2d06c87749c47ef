loopspec: "0.1"
id: bare-minimum
pattern: react
state:
  vars:
    code: { type: int, init: 1 }
body:
  - { id: test, kind: shell, cmd: make test, save: { code: "$.code" } }
terminate: { signal: oracle, until: "${state.code == 0}" }
caps: { max_iterations: 20, budget: { tokens: 9000, usd: 1, wallclock: 1h } }
