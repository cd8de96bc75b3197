name: gputco budget
description: Fails a pull request whose GPU scenarios go over budget, and keeps one comment with their costs up to date.
inputs:
  paths:
    description: The scenarios and their folders, quoted as in a shell.
    default: gputco.yaml
  flags:
    description: Further flags of `gputco check`, such as `--strict --max-company-total 5M`.
    default: ""
  base:
    description: The commit to compare with. Without it, the base of the pull request, or the commit before a push.
    default: ""
  token:
    description: May write comments on pull requests. With an empty one, no comment is posted.
    default: ${{ github.token }}
  version:
    description: The release of gputco to run.
    default: 0.2.0
  sha256:
    description: The checksum that the program must have. Without it, the one in the release's SHA256SUMS.
    default: ""
  releases:
    description: The URL under which each release has a folder vVERSION. Without it, the releases of this action's repository.
    default: ""
runs:
  using: composite
  steps:
    - name: Restore gputco
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/gputco-${{ inputs.version }}
        key: gputco-${{ inputs.version }}-${{ inputs.sha256 }}
    - name: Install gputco
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
        SHA256: ${{ inputs.sha256 }}
        RELEASES: ${{ inputs.releases }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: |
        folder=$RUNNER_TEMP/gputco-$VERSION
        mkdir -p "$folder"
        cd "$folder"
        for file in SHA256SUMS gputco; do
          [[ -f $file ]] || curl --silent --show-error --fail --location --retry 3 --output "$file" \
            "${RELEASES:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download}/v$VERSION/$file"
        done
        echo "${SHA256:-$(sed -n 's/  gputco$//p' SHA256SUMS)}  gputco" | sha256sum --check --strict
        chmod +x gputco
        echo "$folder" >>"$GITHUB_PATH"
    - name: Check the budget
      shell: bash
      env:
        GPUTCO_PATHS: ${{ inputs.paths }}
        GPUTCO_FLAGS: ${{ inputs.flags }}
        GPUTCO_BASE: ${{ inputs.base }}
        GPUTCO_TOKEN: ${{ inputs.token }}
      run: |
        "$GITHUB_ACTION_PATH/tools/budget_job/gputco-budget-job" github
