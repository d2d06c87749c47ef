spec: |
  loopspec: "0.1"
  id: valid-but-surprising
  pattern: react
  state:
    vars:
      code: { type: int, init: 1 }
  body:
    - id: fix
      kind: agent
      harness: codex
      allowed-tools: [Read]
      prompt: Fix it.
    - { id: review, kind: agent, harness: claud-code, prompt: Review it., allowed_tools: [Read] }
    - id: report
      kind: http
      request: { method: POST, url: "https://example.com", body: { code: "${state.code}" } }
      save: { code: "$.rows[0][1]" }
    - { id: wait, kind: sleep, for: 1m, on_done: { incr: code } }
  terminate: { signal: oracle, until: state.code == 0 }
  caps:
    max_iterations: 5
    noprogress: { fingerprint: state.code, max_repeats: 2 }
    budget: { usd: 1, <<: { tokens: 1000 } }
  observe:
    hooks:
      completed: { kind: shell, cmd: "echo ${process.env.TOKEN}" }
codes:
- budget-ignored
- dead-save-path
- dropped-key
- literal-template
- tools-ignored
- unchecked-hook
- unknown-harness
report: |
  10:14 warning budget-ignored body[fix].harness
    the harness `codex` reports no usage, so token and usd budgets never stop it
    rely on `max_iterations` and `wallclock`, or use `claude-code`, `pi` or `llm`
  11:5 warning tools-ignored body[fix].allowed-tools
    the harness `codex` never receives this list, so the agent has whatever tools its own settings allow
    use `claude-code`, or set the tools in the harness itself
  13:41 warning unknown-harness body[review].harness
    `claud-code` is not built in: a run crashes here unless its host provides it
    did you mean `claude-code`?
  13:41 warning budget-ignored body[review].harness
    the harness `claud-code` reports no usage, so token and usd budgets never stop it
    rely on `max_iterations` and `wallclock`, or use `claude-code`, `pi` or `llm`
  13:73 warning dropped-key body[review].allowed_tools
    unknown key `allowed_tools`: the runtime drops it silently
    did you mean `allowed-tools`?
  16:58 warning literal-template body[report].request.body
    a list or mapping is taken literally, so the `${ }` in it is never filled in
    write the whole value as text
  17:19 warning dead-save-path body[report].save.code
    `$.rows[0][1]` never matches, so it always saves undefined
    write `.name` segments, each with at most one `[index]`, as in `$.items[0].id`
  18:39 warning dropped-key body[wait].on_done
    unknown key `on_done`: the runtime drops it silently
    remove it: it belongs to kind `agent`, `shell` or `http`
  22:3 warning dropped-key caps.noprogress
    unknown key `noprogress`: the runtime drops it silently
    did you mean `no_progress`?
  23:21 warning dropped-key caps.budget.<<
    unknown key `<<`: the runtime drops it silently
    YAML 1.2 has no merge key: write the keys out
  26:36 warning unchecked-hook observe.hooks.completed.cmd
    `process` is not a known name; Loopy lets a hook read any name, even a JavaScript global
    start with `state`, `inputs`, `env`, `meta` or `iteration`, or quote it if it is text
