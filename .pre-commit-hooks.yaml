- id: datavet
  name: datavet
  description: Checks the samples that a commit touches. Give the dataset's path and any flags as `args`.
  language: system
  entry: datavet check --changed-since HEAD
  pass_filenames: false
  # A commit that only removes a file matches no pattern, and can break a dataset too.
  always_run: true
