name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

# Debian 12 has the lavapipe that made the goldens.
jobs:
  checks:
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
        with:
          cache: checks
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: apt-get install -qq --no-install-recommends chromium && rustup component add clippy rustfmt
      # Many of these runs fail on purpose, and `merge` below gives the summary.
      - run: env -u GITHUB_ACTIONS -u GITHUB_STEP_SUMMARY .ci/run
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: checks
          path: target/framecheck
          overwrite: true

  nextest:
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    strategy:
      fail-fast: false
      matrix:
        partition: [1, 2]
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
        with:
          cache: nextest
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-nextest
      - run: cargo nextest run --locked --no-fail-fast --partition hash:${{ matrix.partition }}/2
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: nextest-${{ matrix.partition }}
          path: target/framecheck
          overwrite: true

  build:
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
        with:
          cache: build
      - run: cargo build --locked
      - uses: actions/upload-artifact@v7
        with:
          name: binary
          path: target/debug/framecheck
          retention-days: 1
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    strategy:
      fail-fast: false
      matrix:
        backend: [vulkan, gl]
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v8
        with:
          name: binary
      # `merge` gives the summary and the annotations, once for all shards.
      - run: |
          chmod +x framecheck
          env -u GITHUB_ACTIONS -u GITHUB_STEP_SUMMARY ./framecheck test --shard ${{ matrix.shard }}/3
        env:
          WGPU_BACKEND: ${{ matrix.backend }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.backend }}-${{ matrix.shard }}
          path: target/framecheck
          retention-days: 1
          overwrite: true

  merge:
    needs: [build, shard]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        backend: [vulkan, gl]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: binary
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-${{ matrix.backend }}-*
          path: shards
      - run: chmod +x framecheck && ./framecheck merge shards/*
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: report-${{ matrix.backend }}
          path: target/framecheck
          overwrite: true

  # The action that other repositories use, on the project that `init` gives them.
  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: mkdir -p starter/scenes
      - uses: ./
        with:
          directory: starter
          command: init
      - run: framecheck -C starter update
      - uses: ./
        with:
          directory: starter
          artifact: action
