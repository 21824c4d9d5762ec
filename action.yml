name: framecheck
description: Render a project's scenes and sources on lavapipe, compare them with its goldens, and upload the report

inputs:
  directory:
    description: The project's folder
    default: .
  command:
    description: The framecheck command to run
    default: test
  arguments:
    description: Filters and options, one on each line, such as `--shard=1/4`. No shell reads them.
    default: ""
  against-base:
    description: With `true`, a pull request is tested against its base, rendered on the same runner
    default: "false"
  artifact:
    description: The name under which the output folder is uploaded
    default: framecheck
  upload:
    description: "`failure`, or `always`, which shards need for `merge`"
    default: failure

outputs:
  out:
    description: The output folder, with results.json and junit.xml
    value: ${{ steps.prepare.outputs.out }}

runs:
  using: composite
  steps:
    - name: Install lavapipe, glslang for HLSL, and what the build needs
      shell: bash
      run: |
        as_root=()
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -qq --no-install-recommends \
          mesa-vulkan-drivers libvulkan1 glslang-tools ca-certificates curl gcc libc6-dev

    - name: Identify this build
      id: prepare
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* action.yml harness/{build.rs,src,judge,run} shaders /etc/os-release -xtype f -print0 |
          sort -z | xargs -0 sha256sum | sha256sum)
        echo "hash=${hash%% *}" >> "$GITHUB_OUTPUT"
        echo "out=$(mktemp -d "$RUNNER_TEMP/framecheck-out.XXXXXX")" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/framecheck/bin" >> "$GITHUB_PATH"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/framecheck
        key: framecheck-${{ runner.arch }}-${{ steps.prepare.outputs.hash }}

    # In a copy, where the calling repository's Cargo workspace and toolchain file do not reach, and
    # with a Rust of its own, which leaves the job's toolchains as they are.
    - name: Build framecheck
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        RUSTUP_HOME=$(mktemp -d)
        CARGO_HOME=$(mktemp -d)
        export RUSTUP_HOME CARGO_HOME RUSTUP_TOOLCHAIN=1.100
        curl --proto '=https' --tlsv1.2 --retry 3 -sSf https://sh.rustup.rs |
          sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$RUSTUP_TOOLCHAIN"
        export PATH="$CARGO_HOME/bin:$PATH"
        cd "$(mktemp -d)"
        tar -C "$GITHUB_ACTION_PATH" --exclude=./target --exclude=./.git -c . | tar -x
        cargo install --locked --path . --root "$RUNNER_TEMP/framecheck"

    # Saved now, because the cache action would not save it after a failing test.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/framecheck
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Run framecheck
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        OUT: ${{ steps.prepare.outputs.out }}
        BASE: ${{ inputs.against-base == 'true' && inputs.command == 'test' && github.event.pull_request.base.sha || '' }}
      run: |
        mapfile -t arguments < <(tr -d '\r' <<< "$ARGUMENTS" | grep .)
        if [ -n "$BASE" ]; then
          # GitHub's merge commit may be on a newer base than the event names.
          parents=$(git -C "$DIRECTORY" cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
          if [ "$(git -C "$DIRECTORY" rev-parse HEAD)" = "$GITHUB_SHA" ] && [ "$(wc -l <<< "$parents")" = 2 ]; then
            BASE=$(head -n 1 <<< "$parents")
          fi
          git -C "$DIRECTORY" cat-file -e "$BASE" 2> /dev/null || git -C "$DIRECTORY" fetch --no-tags --depth 1 origin "$BASE"
          arguments=(--against "$BASE" "${arguments[@]}")
        fi
        framecheck -C "$DIRECTORY" --out "$OUT" "$COMMAND" "${arguments[@]}"

    - if: ${{ !cancelled() && steps.prepare.outputs.out && (failure() || inputs.upload == 'always') }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.prepare.outputs.out }}
        include-hidden-files: true
        overwrite: true
