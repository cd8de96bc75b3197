# Save as .github/workflows/gpu-budget.yml, with the owner of your copy of gputco in place of OWNER.
name: GPU budget
on: pull_request
permissions:
  contents: read
  pull-requests: write
# A later push cancels the run before it, so that the comment never shows an older result.
concurrency:
  group: gpu-budget-${{ github.ref }}
  cancel-in-progress: true
jobs:
  budget:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/gputco@v0.2.0
        with:
          paths: teams
          flags: --max-increase 10% --max-company-total 2M
