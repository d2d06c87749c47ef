spec: |
  loopspec: 0.1
  id: nightly
  patern: react
  body:
    - id: test
      kind: shel
      cmd: make test
    - id: fix
      kind: agent
      harness: claude-code
      allowed-tools: Read
      promt: Fix it.
      when: true
  terminate: { signal: oracle, until: iteration > 3 }
  caps:
    max_iterations: 1_000
    budget: { usd: .inf, tokens: 0 }
  retry:
  id: daily
codes: [dropped-key, shape]
report: |
  1:1 error shape
    `pattern` is missing
    add `pattern:` with `react`, `plan-execute-reflect`, `evaluator-optimizer`, `loop-until-dry`, `map-reduce`, `poll-until` or `cron`
  1:11 error shape loopspec
    expected text, found the number 0.1
    put it in quotes
  3:1 error shape patern
    unknown key `patern`
    did you mean `pattern`?
  6:11 error shape body[test].kind
    `shel` is not allowed here
    did you mean `shell`?
  8:5 error shape body[fix]
    `prompt` is missing
    add `prompt:` with text
  11:20 error shape body[fix].allowed-tools
    expected a list, found the text `Read`
    put it in brackets: `[ ]`
  13:11 error shape body[fix].when
    expected text, found `true`
    put it in quotes
  16:19 error shape caps.max_iterations
    expected a whole number, found the text `1_000`
    write digits, with no quotes, units or separators
  17:18 error shape
    this number is not finite
    write a finite number, or quote it if it is text
  17:32 error shape caps.budget.tokens
    0 is too small
    write at least 1
  18:1 error shape retry
    expected a mapping, found `null`
    write a mapping with keys such as `max` or `backoff_ms`; if the key is optional, you can remove it
  19:1 error shape
    the key `id` is also on line 2
    keep one of the two
  12:5 warning dropped-key body[fix].promt
    unknown key `promt`: the runtime drops it silently
    did you mean `prompt`?
