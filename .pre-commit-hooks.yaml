- id: datavet
  name: datavet
  description: Checks the samples that a commit or a push touches. Give the dataset's path and then any flags as `args`.
  language: system
  # pre-commit names where a push or --from-ref starts, and git sets GIT_INDEX_FILE while it commits. With neither, as
  # under --all-files, every sample counts. datavet reads the working tree, so that must hold what is being pushed.
  entry: |
    sh -c '
    pushed=${PRE_COMMIT_LOCAL_BRANCH:+${PRE_COMMIT_TO_REF:-$PRE_COMMIT_LOCAL_BRANCH}}
    if [ -n "$pushed" ] && [ -n "$(git diff --name-only "$pushed" -- "$1" 2>/dev/null)" ]; then
      echo "datavet: $1 differs from what is being pushed. Check that out, and commit or stash your changes." >&2
      exit 2
    fi
    since=${PRE_COMMIT_FROM_REF:-${GIT_INDEX_FILE:+HEAD}}
    exec datavet check ${since:+"--changed-since=$since"} "$@"
    ' datavet
  pass_filenames: false
  # A commit that only removes a file matches no pattern, and can break a dataset too.
  always_run: true
