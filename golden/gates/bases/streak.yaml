loopspec: "0.1"
id: streak
pattern: loop-until-dry
state:
  vars:
    found: { type: int, init: -1 }
    quiet: { type: int, init: 0 }
    summary: { type: string, init: "" }
body:
  - { id: settle, kind: sleep, until: iteration >= 0 }
  - { id: scan, kind: shell, cmd: ./scan.sh, save: { found: $.found } }
  - { id: count, when: state.found == 0, kind: shell, cmd: "true", on_done: { incr: quiet } }
  - { id: reset, when: state.found > 0, kind: shell, cmd: "true", on_done: { set: { quiet: 0 } } }
  - { id: explain, kind: agent, harness: llm, prompt: Explain the findings., save: { summary: $.text } }
  - { id: pause, kind: sleep, for: 10m }
terminate:
  signal: oracle
  until: state.quiet >= 3
  on_exit: { kind: agent, prompt: "Write the closing note. ${state.summary}" }
caps: { max_iterations: 20 }
schedule: { mode: watch }
