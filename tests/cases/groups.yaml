# --split-column and --group-by.
- name: a patient in two folds
  base: pictures
  files:
    rows.csv: "path,label,patient,fold\np0.png,0,ann,0\np1.png,1,bob,0\np2.png,0,ann,1.0\n"
  flags: --split-column fold --group-by patient
  status: 0
  kept: 3
  fires: group-leak
  says: "'ann' of 'patient' is in the splits '0' (1 sample) and '1' (1 sample)"
  never: bob
- name: each patient in one fold, and one row without a patient
  base: pictures
  files:
    p3.png: '@png'
    rows.csv: "path,label,patient,fold\np0.png,0,ann,0\np1.png,1,ann,0\np2.png,0,bob,1\np3.png,1,,1\n"
  flags: --split-column fold --group-by patient
  status: 0
  kept: 4
  spares: group-leak
  prints: except for 1 sample without a value
- name: a video in the files of two splits
  base: pictures
  files:
    train.jsonl: |
      {"image": "p0.png", "label": 0, "meta": {"video": 7}}
      {"image": "p1.png", "label": 1, "meta": {"video": 8}}
    val.jsonl: |
      {"image": "p2.png", "label": 0, "meta": {"video": 7}}
  flags: --group-by meta.video
  status: 0
  kept: 3
  fires: group-leak
  says: "'train' (1 sample) and 'validation' (1 sample)"
- name: a copy in another fold
  base: nothing
  files:
    p{0,1}.png: '@same 1'
    p2.png: '@png'
    rows.csv: "path,label,part\np0.png,0,Train\np1.png,0,val\np2.png,1,Train\n"
  flags: --split-column part
  status: 0
  kept: 3
  fires: split-leak
  prints: train 2 and validation 1
- name: folds and patients in a table of boxes
  base: pictures
  files:
    boxes.csv: |
      filename,class,xmin,ymin,xmax,ymax,patient,fold
      p0.png,cat,1,2,20,21,ann,0
      p0.png,dog,4,5,30,31,ann,0
      p1.png,cat,1,2,20,21,ann,1
      p2.png,dog,1,2,20,21,bob,1
  flags: --split-column fold --group-by patient
  status: 0
  kept: 3
  fires: group-leak
- name: folds and patients in Parquet
  base: pictures
  files:
    features.json: '{"image": {"_type": "Image"}}'
    data/train.parquet.rows: |
      {"image": {"bytes": "@p0.png", "path": null}, "label": 0, "patient": 1, "fold": 0}
      {"image": {"bytes": "@p1.png", "path": null}, "label": 1, "patient": 2, "fold": 0}
      {"image": {"bytes": "@p2.png", "path": null}, "label": 0, "patient": 2, "fold": 1}
  run: make-tables
  flags: --split-column fold --group-by patient
  status: 0
  kept: 3
  fires: group-leak
- name: the column of the groups is not taken for the label
  base: pictures
  files:
    rows.csv: "path,site,kind\np0.png,north,cat\np1.png,north,cat\np2.png,south,dog\n"
  flags: --group-by site
  status: 0
  kept: 3
  spares: label-column-unknown
  prints: no leak of 'site' was looked for
- name: a column that no row has
  base: pictures
  files:
    rows.csv: "path,label,patient\np0.png,0,ann\np1.png,1,bob\np2.png,0,ann\n"
  flags: --group-by patent
  status: 2
  prints: did you mean 'patient'
- name: a column for class folders
  base: folders
  flags: --split-column fold
  status: 2
  prints: no sample has the column 'fold'
