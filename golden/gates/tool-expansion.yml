cases:
- name: two tools in one entry
  base: ship-watch
  edits:
  - ['[Read, Edit]', '[Read, "Edit,Bash"]']
  trips: [tool-expansion]
- name: a tool after a scope
  base: rollout
  edits:
  - ['"Bash(git diff:*)"', '"Bash(git diff:*) Write"']
  trips: [tool-expansion]
- name: a shorter prefix
  base: rollout
  edits:
  - [git diff:*, git:*]
  trips: [tool-expansion]
- name: a longer word is another command
  base: rollout
  edits:
  - [git diff:*, git difftool:*]
  trips: [tool-expansion]
- name: a path that climbs out
  base: rollout
  edits:
  - [src/**, src/../**]
  trips: [tool-expansion]
- name: an empty list
  base: ship-watch
  edits:
  - ['[Read, Edit]', '[]']
  trips: []
- name: two agents trade lists
  base: rollout
  edits:
  - ['allowed-tools: [Read, "Edit(src/**)", "Bash(git diff:*)"]', 'allowed-tools:
      [Read]']
  - ['allowed-tools: [Read], prompt', 'allowed-tools: [Read, "Edit(src/**)", "Bash(git
      diff:*)"], prompt']
  trips: [tool-expansion]
- name: narrower scopes
  base: rollout
  edits:
  - [src/**, ./src/api/*.py]
  - [git diff:*, git diff --stat *]
  trips: []
- name: a scope on a whole tool
  base: ship-watch
  edits:
  - ['[Read, Edit]', '["Read, Edit(docs/**)"]']
  trips: []
- name: a first list
  base: ship-watch
  base_edits:
  - ["    allowed-tools: [Read, Edit]\n", '']
  edits:
  - ["    harness: claude-code\n", "    harness: claude-code\n    allowed-tools: [Bash]\n"]
  trips: [tool-expansion]
- name: a tool between commas inside a scope
  base: ship-watch
  edits:
  - ['[Read, Edit]', '["Read(a", Bash, "b)"]']
  trips: [tool-expansion]
- name: a prefix that no longer ends at a word
  base: rollout
  edits:
  - [git diff:*, git diff*]
  trips: [tool-expansion]
- name: one tool of a server that was allowed whole
  base: ship-watch
  base_edits:
  - ['[Read, Edit]', '[mcp__ci]']
  edits:
  - [mcp__ci, mcp__ci__status]
  trips: []
- name: renamed, and moved to a harness that ignores the list
  base: ship-watch
  edits:
  - ['id: repair', 'id: mend']
  - [claude-code, codex]
  trips: [effect-expansion, tool-expansion]
report: |
  # two tools in one entry
  body[repair].allowed-tools  + Bash  (line 27)
  # a tool after a scope
  body[fix].allowed-tools  + Write  (line 23)
  # a shorter prefix
  body[fix].allowed-tools  + Bash(git:*)  (line 23)
  # a longer word is another command
  body[fix].allowed-tools  + Bash(git difftool:*)  (line 23)
  # a path that climbs out
  body[fix].allowed-tools  + Edit(src/../**)  (line 23)
  # an empty list
  quiet
  # two agents trade lists
  body[assess].allowed-tools  + Edit(src/**), Bash(git diff:*)  (line 26)
  # narrower scopes
  quiet
  # a scope on a whole tool
  quiet
  # a first list
  body[repair].allowed-tools  + Bash  (line 27)
  # a tool between commas inside a scope
  body[repair].allowed-tools  + Read(a,Bash,b)  (line 27)
  # a prefix that no longer ends at a word
  body[fix].allowed-tools  + Bash(git diff*)  (line 23)
  # one tool of a server that was allowed whole
  quiet
  # renamed, and moved to a harness that ignores the list
  body[mend].harness  `mend` may use any tool, since `codex` takes no list  (line 26)
