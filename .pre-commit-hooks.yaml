- id: loopyd-check
  name: loopyd check
  description: Runs loopyd's gates on every LoopSpec that the commit changes.
  entry: loopyd check --staged --base HEAD
  language: python
  stages: [pre-commit]
  # pre-commit names no deleted file, and a deleted loop must be seen too.
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
