# Findings whose usual advice would fail, and which therefore get other advice; and advice that no other case follows.
- name: a box that lies wholly outside cannot be clipped
  base: objects
  files:
    metadata.jsonl: '@replace [8, 8, 4, 4] => [80, 8, 4, 4]'
  status: 1
  kept: 2
  fires: box-outside-image
  quarantined: p2.png
  never: clip-boxes
- name: a rotated picture that was labelled as it is stored
  base: coco
  files:
    p2.png: '@image rotated.png'
  status: 1
  kept: 2
  fires: [rotated-annotations]
  quarantined: p2.png
  says: remove the orientation
  never: bake-rotation
- name: a rotated picture in a shard
  base: members
  files:
    p2.png: '@image rotated.png'
  run: sh shard s.tar p0.* p1.* p2.*
  status: 0
  kept: 3
  fires: rotated-image
  says: members of an archive
  never: bake-rotation
- name: a missing source is not its target
  base: nothing
  files:
    '{source,target}/{1,2}.png': '@png'
    target/3.png: '@png'
    metadata.jsonl: |
      {"file_name": "target/1.png", "source_file_name": "source/1.png"}
      {"file_name": "target/2.png", "source_file_name": "source/2.png"}
      {"file_name": "target/3.png", "source_file_name": "source/3.png"}
  status: 1
  kept: 2
  fires: missing-file
  quarantined: [target/3.png, source/3.png]
  never: though
- name: near duplicates with different captions
  base: captions
  files:
    p0.png: '@tiles 1'
    p1.png: '@tiles 1 128 128'
    p1.txt: "another photo\n"
  status: 0
  kept: 3
  fires: near-duplicate
  never: drop-duplicates
- name: one misspelled label among many
  base: nothing
  files:
    p{0,1,2}{0,1,2,3}.png: '@png'
  run: (echo file_name,label; ls p*.png | sed 's/$/,rainy/; 1s/rainy/rainey/') >metadata.csv
  status: 0
  kept: 12
  fires: similar-classes
  says: may be a typo for 'rainy'
- name: one misspelled class folder
  base: nothing
  files:
    rainy/p{0,1,2}{0,1,2,3}.png: '@png'
    rainey/p.png: '@png'
  status: 0
  kept: 13
  fires: similar-classes
- name: a rare class that is numbered like a common one
  base: nothing
  files:
    stage1/p{0,1,2}{0,1,2,3}.png: '@png'
    stage2/p.png: '@png'
  status: 0
  kept: 13
  spares: similar-classes
- name: a slow image is given more time
  base: rows
  files:
    p1.png: slow
  flags: --timeout 1
  environment: 'DATAVET_WORKER=$BUILD/tests/faulty-worker'
  status: 1
  kept: 2
  fires: decoder-limit
  advice: {decoder-limit: --timeout 60}
  quarantined: p1.png
- name: a large image is given more memory
  base: rows
  files:
    p1.png: memory 300
  flags: --max-memory 100M
  environment: 'DATAVET_WORKER=$BUILD/tests/faulty-worker'
  status: 1
  kept: 2
  fires: decoder-limit
  advice: {decoder-limit: --max-memory 2G}
  quarantined: p1.png
- name: the limit on pixels is raised
  base: rows
  files:
    p1.png: '@png 100 100'
  flags: --max-pixels 5000
  status: 1
  kept: 2
  fires: too-many-pixels
  advice: {too-many-pixels: --max-pixels 10000}
  quarantined: p1.png
- name: an image that went unchecked is checked
  base: rows
  files:
    p1.png: '@png 100 100'
  flags: --max-pixels 5000 --set too-many-pixels=off
  status: 0
  kept: 3
  fires: unchecked-image
  advice: {unchecked-image: --max-pixels 10000}
- name: prompts under another name
  base: rows
  files:
    metadata.jsonl: '@replace prompt => words'
  flags: --rules diffusion
  status: 1
  incurable: true
  kept: 3
  fires: no-text-column
  advice: {no-text-column: --text-column words}
- name: a rotated picture that was labelled upright
  base: objects
  files:
    p2.png: '@image rotated.png'
    metadata.jsonl: '@replace [50, 9, 9, 9] => [9, 50, 9, 9]'
  flags: --rules plain
  status: 1
  kept: 2
  fires: rotated-annotations
  advice: {rotated-annotations: fix --repair bake-rotation}
  quarantined: p2.png
