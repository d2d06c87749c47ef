spec: |
  loopspec: "0.1"
  id: nightly sweep
  pattern: react
  inputs:
    repo-url: { type: text }
  state:
    vars:
      status: { type: "enum[red,green]", init: amber }
      fixed: { type: list }
  body:
    - id: test
      kind: shell
      cmd: echo ${HOME} ${status}
      save: { staus: $.status }
      on_done: { incr: fixed }
    - id: test
      kind: sleep
      when: state.status = 'red'
      for: 1h30m
      until: state.statis
  terminate:
    signal: self-assess
    until: state.status == 'green'
    on_exit: { kind: shell }
  gates:
    - { after: tests, ask: Go on? }
  schedule: { mode: cron, cron: 0 9 * * MON }
  artifacts: { include: [../out.md, .env, a.md, a.md], exclude: [/tmp] }
  notify: { policy: always, channels: ["https://hooks.example.com/T0KEN"] }
codes:
- bad-binding
- bad-cron
- bad-duration
- bad-expr
- bad-id
- bad-init
- bad-name
- bad-ref
- bad-type
- dup-id
- duplicate-artifact-include
- exit-action
- gate-ref
- sleep-shape
- unreachable-exit
- unsafe-artifact-exclude
- unsafe-artifact-include
- unsafe-notify-channel
- weak-signal
report: |
  2:5 error bad-id id
    `nightly sweep` cannot be an id
    use letters, digits, `_`, `.`, `:` and `-`
  5:3 error bad-name inputs.repo-url
    `repo-url` cannot be a name
    use letters, digits and `_`, not starting with a digit
  5:21 error bad-type inputs.repo-url.type
    `text` is not a type
    write `string`, `int`, `number`, `boolean`, `json`, `list` or `enum[a,b]`
  8:46 error bad-init state.vars.status.init
    the text `amber` does not fit the type `enum[red,green]`
    write a member such as `red`, or change the type
  9:5 error bad-init state.vars.fixed.init
    a `list` variable must start as a list
    add `init: []`
  13:10 error bad-ref body[test].cmd
    `HOME` is not a known name
    write `env.HOME` for an environment variable, or `$HOME` in a shell
  13:10 error bad-ref body[test].cmd
    `status` is not a known name
    write `state.status`
  14:13 error bad-binding body[test].save.staus
    `staus` is not declared
    did you mean `status`?
  15:22 error bad-binding body[test].on_done.incr
    `incr` cannot change `fixed`, which is `list`
    declare it as `int` or `number`, or use `set`
  16:5 error sleep-shape body[test]
    a sleep needs exactly one of `for` and `until`
    write either `for: 5m` or `until:` with a condition
  16:9 error dup-id body[test].id
    an earlier step has the id `test`
    give each step its own id
  18:11 error bad-expr body[test].when
    unexpected `=` in the expression
    write `==`
  19:10 error bad-duration body[test].for
    `1h30m` is not a duration
    write one number and `ms`, `s`, `m`, `h` or `d`, as in `90m`, up to `36500d`
  20:12 error bad-ref body[test].until
    `state.statis` is not declared
    did you mean `status`?
  22:11 error weak-signal terminate.signal
    `self-assess` is too weak a signal to run without explicit caps
    add `caps:` with `max_iterations`
  23:10 error unreachable-exit terminate.until
    nothing in the loop changes this condition
    test `iteration`, or a variable that a step writes with `save` or `on_done`
  24:3 error exit-action terminate.on_exit
    an exit action of kind `shell` has no `cmd`
    add `cmd:`
  26:14 error gate-ref gates[0].after
    no step has the id `tests`
    did you mean `test`?
  27:31 error bad-cron schedule.cron
    the weekday `MON` is not `*`, a number or a range
    write minute, hour, day, month and weekday in numbers, as in `cron: "0 */6 * * 1-5"`
  28:24 error unsafe-artifact-include artifacts.include[0]
    `../out.md` has a `.` or `..` segment
    write a path inside the loop's folder, such as `reports/*.md`
  28:35 error unsafe-artifact-include artifacts.include[1]
    `.env` would expose an environment file
    include only reports and data, such as `.md` and `.json` files
  28:47 error duplicate-artifact-include artifacts.include[3]
    this entry is already in the list
    remove it
  28:64 error unsafe-artifact-exclude artifacts.exclude[0]
    `/tmp` is not a relative path
    write a path inside the loop's folder, such as `reports/*.md`
  29:38 error unsafe-notify-channel notify.channels[0]
    this is not the name of a channel
    write up to 64 letters, digits, `.`, `_` and `-`, such as `ops`; never a URL
