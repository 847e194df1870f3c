# A warning that hits most of a split.
- name: most label files are misnamed
  base: yolo
  files:
    images/train/q{0,1,2,3}.png: '@png'
    labels/train/q{0,1,2,3}.png.txt: "0 0.5 0.5 0.4 0.4\n"
  status: 1
  kept: 7
  fires: [widespread-fault, orphan-label]
  says: orphan-label hits 4 of 6 images
  incurable: true
  advice: {widespread-fault: '--set orphan-label=note'}
- name: spare label files beside images that have theirs
  base: yolo
  files:
    labels/train/q{0,1,2,3,4}.txt: "0 0.5 0.5 0.4 0.4\n"
  status: 0
  kept: 3
  fires: orphan-label
  spares: widespread-fault
- name: validation is a copy of training
  base: folders
  run: rm -r val && cp -r train val
  status: 1
  kept: 8
  fires: [widespread-fault, split-leak]
  says: split-leak hits 4 of 4 images
  incurable: true
- name: half of validation is a copy of training
  base: folders
  run: for c in cat dog; do for i in 0 1; do cp train/$c/p$i.png val/$c/q$i.png; done; done
  status: 0
  kept: 12
  fires: split-leak
  spares: widespread-fault
- name: most captions are empty
  base: captions
  files:
    q{0,1,2,3}.png: '@png'
    q{0,1,2,3}.txt: "\n"
  status: 1
  kept: 7
  fires: [widespread-fault, empty-text]
  incurable: true
- name: most images have an extension that the loader skips
  base: folders
  files:
    train/cat/q{0,1,2,3,4}.jfif: '@jpeg'
  status: 1
  kept: 8
  fires: [widespread-fault, skipped-extension]
  says: skipped-extension hits 5 of 9 images
  incurable: true

# Classes that a split lacks.
- name: validation lacks the class folder that sorts last
  base: folders
  files:
    train/zebra/p0.png: '@png'
  status: 0
  kept: 9
  fires: split-lacks-class
  spares: split-classes
- name: validation lacks the class folder that sorts first
  base: folders
  files:
    train/ant/p0.png: '@png'
  status: 1
  kept: 9
  fires: split-classes
  spares: split-lacks-class
  incurable: true
- name: a class of objects that only validation has
  base: yolo
  files:
    images/train/q{0,1,2,3,4,5,6,7}.png: '@png'
    labels/train/q{0,1,2,3,4,5,6,7}.txt: "0 0.5 0.5 0.4 0.4\n"
    labels/train/p{0,1}.txt: "0 0.5 0.5 0.4 0.4\n"
  status: 0
  kept: 11
  fires: class-not-in-training
  says: "class 1 ('dog')"
- name: a class of objects that one training image has
  base: yolo
  files:
    images/train/q{0,1,2,3,4,5,6,7}.png: '@png'
    labels/train/q{0,1,2,3,4,5,6,7}.txt: "0 0.5 0.5 0.4 0.4\n"
    labels/train/p0.txt: "0 0.5 0.5 0.4 0.4\n"
  status: 0
  kept: 11
  spares: class-not-in-training
- name: other people in the test split
  base: splits
  files:
    test/metadata.jsonl: |
      {"file_name": "p0.png", "label": 2, "weight": 1}
      {"file_name": "p1.png", "label": 3, "weight": 2}
  run: for i in 1 2 3 4; do head -2 train/metadata.jsonl; done >more && cat more >>train/metadata.jsonl && rm more
  fires: listed-twice
  status: 0
  kept: 12
  spares: class-not-in-training
- name: fewer class folders than the model has classes
  base: folders
  flags: --num-classes 3
  status: 0
  kept: 8
  fires: empty-class
  says: only 2 class folders
- name: class folders that differ in letter case
  base: folders
  files:
    '{train,val}/Cat/q.png': '@png'
  status: 0
  kept: 10
  fires: similar-classes
- name: most images of a YOLO split are hidden
  base: yolo
  files:
    images/train/.q{0,1,2,3}.png: '@png'
    labels/train/.q{0,1,2,3}.txt: "0 0.5 0.5 0.4 0.4\n"
  status: 1
  kept: 3
  fires: [widespread-fault, yolo-hidden-image]
  says: yolo-hidden-image hits 4 of 6 images
  incurable: true
