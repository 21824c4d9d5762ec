name: Set up
description: Add the software drivers to a Debian container, and restore Cargo's cache

inputs:
  cache:
    description: The name of the build to cache; left out, the job builds nothing
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        apt-get update -qq
        apt-get install -qq --no-install-recommends \
          mesa-vulkan-drivers libvulkan1 libegl1 libegl-mesa0 libgl1-mesa-dri glslang-tools
        git config --global --add safe.directory "$GITHUB_WORKSPACE"
    - if: inputs.cache != ''
      uses: actions/cache@v5
      with:
        path: |
          /usr/local/cargo/registry
          target/*
          !target/framecheck
        key: cargo-${{ inputs.cache }}-${{ hashFiles('Cargo.lock') }}
        restore-keys: cargo-${{ inputs.cache }}-
