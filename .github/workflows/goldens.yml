# Renders the scenes on the driver that makes the goldens, for those who do not have it.
# Download the artifact, look at its report.html, and run `framecheck accept --from goldens.zip`.
name: Regenerate goldens

on:
  workflow_dispatch:
    inputs:
      filter:
        description: A substring or glob of case ids
        default: "*"
      tolerance:
        description: Frames within this tolerance of their goldens are left out
        type: choice
        options: [tight, exact]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  goldens:
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
        with:
          cache: build
      - run: cargo build --locked
      # Exit code 1 says that frames differ, which is why this was started.
      - run: env -u GITHUB_ACTIONS target/debug/framecheck test --tolerance "$TOLERANCE" -- "$FILTER" || [ $? = 1 ]
        env:
          FILTER: ${{ inputs.filter }}
          TOLERANCE: ${{ inputs.tolerance }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: goldens
          path: target/framecheck
          if-no-files-found: error
          overwrite: true
