name: loopyd check
description: Runs loopyd's gates on every LoopSpec that a pull request changes.

inputs:
  base:
    description: The git ref to compare with. Check out with `fetch-depth` 0, so that the clone has it.
    default: >-
      ${{ github.base_ref && format('refs/remotes/origin/{0}', github.base_ref)
      || github.event.merge_group.base_sha || github.event.before }}
  paths:
    description: Files or folders to report on, one a line. The default is the whole repository.
  waive:
    description: Gates to accept, as `<gate>` or `<loop>:<gate>`, with commas or one a line.
  fixtures:
    description: A folder with a folder of fixtures for each loop.
  working-directory:
    description: Where the repository is checked out.
    default: .

outputs:
  report:
    description: The path of the report as Markdown, which fits a comment.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs go through the environment. Pasted into the script, a branch's name could run as code.
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_WAIVE: ${{ inputs.waive }}
        INPUT_FIXTURES: ${{ inputs.fixtures }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
