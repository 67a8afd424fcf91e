name: apidoc check
description: Fail a pull request or a tag whose release notes disagree with the C headers
branding:
  icon: check-square
  color: blue

inputs:
  base:
    description: Report only what is new since this revision. By default, the base of the pull request.
    default: ""
  config:
    description: A settings file to use in place of apidoc.toml.
    default: ""
  strict:
    description: Set to true to fail on warnings too.
    default: "false"
  working-directory:
    description: The checkout of the library.
    default: .

# Inputs reach the shell only as environment variables. Python runs with -I, so that it imports nothing
# from the checkout.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install apidoc
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        folder="$RUNNER_TEMP/apidoc-action"
        "$PYTHON" -I -m venv "$folder"
        installed="$folder/bin/python"
        [ -e "$installed" ] || installed="$folder/Scripts/python.exe"
        "$installed" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$installed" >> "$GITHUB_OUTPUT"

    - id: history
      name: Fetch the tags and branches that a shallow checkout lacks
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --force --unshallow --tags --no-recurse-submodules origin \
            "+refs/heads/*:refs/remotes/origin/*" "$(git rev-parse HEAD)" ||
            { echo "::error::Could not fetch the history. Give actions/checkout 'fetch-depth: 0'."; exit 2; }
        fi

    - id: check
      name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        BASE: ${{ inputs.base }}
        MERGE_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        CONFIG: ${{ inputs.config }}
        STRICT: ${{ inputs.strict }}
      run: |
        base="${BASE:-${MERGE_QUEUE_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}}"
        arguments=(check --format github)
        [ -z "$CONFIG" ] || arguments=("--config=$CONFIG" "${arguments[@]}")
        [ -z "$base" ] || arguments+=("--base=$base")
        [ "$STRICT" != true ] || arguments+=(--strict)
        "$PYTHON" -I -m apidoc "${arguments[@]}"
