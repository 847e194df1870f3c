- name: different pictures
  base: folders
  files: {train/cat/a.png: "@tiles 1", train/cat/b.png: "@tiles 2", val/dog/c.png: "@tiles 3"}
  status: 0
  kept: 11
  spares: [duplicate-image, near-duplicate, split-leak, conflicting-labels, repeated-picture]
- name: the same bytes
  base: folders
  files: {"train/cat/{a,b}.png": "@same 1"}
  status: 0
  kept: 10
  fires: duplicate-image
  advice: {duplicate-image: fix --repair drop-duplicates}
  advice_drops: 1
  spares: [near-duplicate, split-leak, conflicting-labels]
  says: is a copy of train/cat/a.png
- name: smaller and darker
  base: folders
  files: {train/cat/a.png: "@tiles 1 90 70 80", train/cat/b.png: "@tiles 1 300 260"}
  status: 0
  kept: 10
  fires: near-duplicate
  advice: {near-duplicate: fix --repair drop-duplicates}
  advice_drops: 1
  says: looks the same as train/cat/b.png
- name: under --fast, only the same bytes
  base: folders
  files: {train/cat/a.png: "@tiles 1 90 70", train/cat/b.png: "@tiles 1 300 260"}
  flags: --fast
  status: 0
  kept: 10
  spares: near-duplicate
  prints: near-duplicate
- name: under --fast, a leak that fails the gate
  base: folders
  files: {train/cat/a.png: "@tiles 1 300 260", val/cat/b.png: "@tiles 1 90 70"}
  flags: --fast --set split-leak=error
  status: 1
  kept: 9
  fires: split-leak
  advice: {split-leak: fix --repair drop-duplicates}
  advice_drops: 1
  quarantined: train/cat/a.png
- name: under two classes
  base: folders
  files: {"train/{cat,dog}/a.png": "@same 1"}
  status: 0
  kept: 10
  fires: [duplicate-image, conflicting-labels]
  says: is labelled 1 ('dog'), but the same image in train/cat/a.png is labelled 0 ('cat')
- name: one label spelled two ways
  base: rows
  files:
    "{a,b}.png": "@same 1"
    metadata.jsonl: |-
      +{"file_name": "a.png", "prompt": "x", "label": 1}
      {"file_name": "b.png", "prompt": "y", "label": 1.0}
  flags: --set label-type=off
  status: 0
  kept: 5
  fires: duplicate-image
  spares: conflicting-labels
- name: a placeholder
  base: folders
  files: {"train/cat/x{0,1,2,3,4,5,6,7,8,9}.png": "@same 1"}
  status: 0
  kept: 18
  fires: [duplicate-image, repeated-picture]
  says: in the dataset 10 times
- name: nearly flat pictures do not form a group
  base: folders
  files: {train/cat/a.png: "@stripes 100,101,103 96 96", train/cat/b.png: "@stripes 120,121,123 96 96"}
  status: 0
  kept: 10
  spares: near-duplicate
- name: the copy that other rules refuse is not the one to keep
  base: rows
  files:
    "{a,b}.png": "@same 1"
    metadata.jsonl: |-
      +{"file_name": "a.png", "prompt": "x", "label": 7}
      {"file_name": "b.png", "prompt": "y", "label": 1}
  flags: --num-classes 3 --rules strict
  status: 1
  kept: 4
  fires: [label-out-of-range, duplicate-image, conflicting-labels]
  quarantined: a.png
