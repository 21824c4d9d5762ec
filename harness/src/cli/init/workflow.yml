# GitHub runs this file only from .github/workflows/ at the top of the repository. If the project is
# in a subfolder, move the file there and set `directory` below.
#
# Set two variables under Settings > Secrets and variables > Actions:
#   FRAMECHECK_REPOSITORY  the OWNER/NAME of the GitHub repository that you get framecheck from
#   FRAMECHECK_REF         a tag or a commit in it; left out, its default branch

name: framecheck

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - if: vars.FRAMECHECK_REPOSITORY == ''
        run: |
          echo "::error::Set the variable FRAMECHECK_REPOSITORY, as the top of this workflow describes."
          exit 1
      - uses: actions/checkout@v7
        with:
          lfs: true
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.FRAMECHECK_REPOSITORY }}
          ref: ${{ vars.FRAMECHECK_REF }}
          path: .framecheck-action
      # If a source's command needs a toolchain or libraries, install them here.
      - uses: ./.framecheck-action
        with:
          directory: .
          # A pull request is judged against its base, rendered on the same runner.
          against-base: true
