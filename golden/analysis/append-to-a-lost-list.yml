base: lint-sweep
edits:
- ['problems: "$.count"', 'problems: "$.count", fixed: "$.fixed"']
fails: [[fix, not-a-list]]
report: |
  in iteration 1, step `fix` appends to `fixed`, which is `undefined`, not a list
    when: every effect gives {}
    help: keep a list in the variable: `save` and `set` can replace it with anything
