# What a person decided in the report.
- name: a drop
  base: rows
  files:
    "../decisions.json": "{\"format_version\": 1, \"decisions\": [{\"action\": \"drop\", \"path\": \"p1.png\"}]}"
  flags: --decisions decisions.json
  status: 0
  kept: 3
  fires: "pending-decision"
  advice: {"pending-decision": "fix"}
  advice_drops: 1
- name: a new label in a manifest
  base: rows
  files:
    "../decisions.json": "{\"format_version\": 1, \"decisions\": [{\"action\": \"relabel\", \"path\": \"p1.png\", \"label\": \"0\"}]}"
  flags: --decisions decisions.json
  status: 0
  kept: 3
  clean: {"metadata.jsonl": "~\"a dog\", \"label\": 0"}
  fires: "pending-decision"
  advice: {"pending-decision": "fix"}
- name: a new label in class folders
  base: tints
  files:
    "../decisions.json": "{\"format_version\": 1, \"decisions\": [{\"action\": \"relabel\", \"path\": \"red/r00.png\", \"label\": \"blue\"}]}"
  flags: --decisions decisions.json
  status: 0
  kept: 60
  says: "'red' to 'blue'"
  fires: "pending-decision"
  advice: {"pending-decision": "fix"}
- name: a label that is already the new one
  base: tints
  files:
    "red/x.png": "@tint ff0000"
    "red/r01.png": "@remove"
    "../decisions.json": "{\"format_version\": 1, \"decisions\": [{\"action\": \"relabel\", \"path\": \"red/r00.png\", \"label\": \"red\"}]}"
  flags: --decisions decisions.json
  status: 0
  kept: 60
  spares: "pending-decision"
- name: a copy that is kept
  base: rows
  files:
    "p{0,1}.png": "@same 1"
    "../decisions.json": "{\"format_version\": 1, \"decisions\": [{\"action\": \"keep\", \"about\": \"copy\", \"path\": \"p1.png\"}]}"
  flags: --decisions decisions.json
  status: 0
  kept: 3
  spares: ["duplicate-image", "conflicting-labels"]
- name: an unknown action
  base: rows
  files:
    "../decisions.json": "{\"format_version\": 1, \"decisions\": [{\"action\": \"delete\", \"path\": \"p1.png\"}]}"
  flags: --decisions decisions.json
  status: 2
  prints: "decision 1: "
- name: two new labels
  base: rows
  files:
    "../decisions.json": "{\"format_version\": 1, \"decisions\": [{\"action\": \"relabel\", \"path\": \"p1.png\", \"label\": \"0\"}, {\"action\": \"relabel\", \"path\": \"p1.png\", \"label\": \"2\"}]}"
  flags: --decisions decisions.json
  status: 2
  prints: "gets both the label"
- name: a file from a newer datavet
  base: rows
  files:
    "../decisions.json": "{\"format_version\": 2, \"decisions\": []}"
  flags: --decisions decisions.json
  status: 2
  prints: "newer datavet"
