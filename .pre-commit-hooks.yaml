- id: datavet
  name: datavet
  description: Checks the samples that a commit or a push touches. Give the dataset's path and then any flags as `args`.
  language: script
  entry: tools/datavet-pre-commit
  pass_filenames: false
  # A commit that only removes a file matches no pattern, and can break a dataset too.
  always_run: true
