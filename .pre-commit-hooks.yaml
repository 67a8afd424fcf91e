- id: apidoc-check
  name: apidoc check
  description: Check that the release notes mention what a commit changes in the C headers
  entry: apidoc check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
