# The form with `image` and `conversations`, for both LLaVA and Qwen-VL. They read it with json.load.
format_version: 1
extends: chat
rules:
  column-type: off
  list-or-string: off
  missing-value: off
  processor-aspect: error
  prompts-only: error
