- name: healthy manifest
  base: rows
  command: smoke --size 32
  flags: '--num-classes 3'
  status: 0
  kept: 3
  spares: [smoke-load, smoke-decode, smoke-non-finite, smoke-crash, smoke-device, smoke-memory, smoke-transient]
  prints: ['3 of 3 samples went through', Samples per second]
- name: the highest class and an ignored label go through a step
  base: rows
  files:
    metadata.jsonl: '@replace "label": 0 => "label": -100'
  command: smoke --size 32
  flags: '--num-classes 3 --batch-size 2'
  status: 0
  kept: 3
  spares: [smoke-load, smoke-crash]
- name: a picture that may be damaged still decodes
  base: pictures
  files:
    a.jpg: '@image suspect.jpg'
  command: smoke --size 32
  status: 0
  kept: 4
  spares: smoke-decode
- name: a picture of two neighbouring levels can be normalised
  base: pictures
  files:
    p1.png: '@stripes 9,10'
  command: smoke --size 32
  flags: '--normalize per-image'
  status: 0
  kept: 3
  spares: smoke-non-finite
- name: a batch of one fits where a larger one does not
  base: masks
  files:
    masks/p1.png: '@stripes 0,1,2,3'
  command: smoke --size 32
  flags: '--num-classes 100000 --device-memory 200M --batch-size 1'
  status: 0
  kept: 3
  spares: smoke-memory
- name: 'on a GPU, a failure that repeats for one sample of two is the fault of that sample'
  base: nothing
  files:
    '{failing-card,sound}.png': '@png'
  environment: 'DATAVET_TRAINER=$BUILD/tests/faulty-trainer'
  command: smoke --size 32
  status: 1
  kept: 1
  fires: smoke-crash
  spares: [smoke-device, smoke-transient]
  quarantined: failing-card.png
- name: healthy CSV in bf16
  base: table
  command: smoke --size 32
  flags: '--precision bf16'
  status: 0
  kept: 3
  prints: ['3 of 3 samples went through', Without --num-classes]
- name: healthy multi-hot labels
  base: vectors
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy objects
  base: objects
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy class folders
  base: folders
  command: smoke --size 32
  status: 0
  kept: 8
  prints: '8 of 8 samples went through'
- name: healthy captions
  base: captions
  command: smoke --size 32
  flags: '--normalize per-image'
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy masks
  base: masks
  command: smoke --size 32
  flags: '--num-classes 3'
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy YOLO poses
  base: pose
  command: smoke --size 32
  flags: '--precision fp16'
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy COCO
  base: coco
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy VOC
  base: voc
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy LabelMe
  base: labelme
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy CVAT
  base: cvat
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy table of boxes
  base: box-rows
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy list
  base: list
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy pairs
  base: pairs
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy colour masks
  base: colour-masks
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy conversations
  base: messages
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy shard
  base: members
  run: sh shard a.tar p0.png p0.cls p1.png p1.cls p2.png p2.cls
  command: smoke --size 32
  status: 0
  kept: 3
  prints: '3 of 3 samples went through'
- name: healthy pictures of every depth
  base: nothing
  files:
    grey16.png: '@image grey16.png'
    alpha.png: '@image alpha.png'
    cmyk.jpg: '@image cmyk.jpg'
    rotated.webp: '@image rotated.webp'
  command: smoke --size 32
  status: 0
  kept: 4
  prints: '4 of 4 samples went through'
- name: 'label out of range, beside an ignored one'
  base: rows
  files:
    metadata.jsonl: '@replace "label": 0 => "label": -100'
  command: smoke --size 32
  flags: '--num-classes 2 --batch-size 2'
  status: 1
  kept: 2
  fires: smoke-crash
  quarantined: p2.png
  says: ['metadata.jsonl:3', Target 2 is out of bounds]
- name: NaN and fp16 overflow
  base: targets
  files:
    metadata.jsonl: '@replace 7.5 => 70000.5'
  run: sed -i s/1.25/NaN/ metadata.jsonl
  command: smoke --size 32
  flags: '--precision fp16'
  status: 1
  kept: 1
  fires: smoke-non-finite
  quarantined: [p1.png, p2.png]
  says: [error is NaN, is infinite at fp16]
- name: tokens that are all ignored
  base: vectors
  files:
    metadata.jsonl: '@replace [0, 1, 0] => [-100, -100]'
  command: smoke --size 32
  flags: '--task tokens --num-classes 2'
  status: 1
  kept: 2
  fires: smoke-non-finite
  quarantined: p1.png
- name: multi-hot label of another length
  base: vectors
  files:
    metadata.jsonl: '@replace [0, 1, 0] => [0, 1]'
  command: smoke --size 32
  flags: '--task multi-label'
  status: 1
  kept: 2
  fires: smoke-crash
  quarantined: p1.png
- name: box without width
  base: objects
  files:
    metadata.jsonl: '@replace [8, 8, 4, 4] => [8, 8, 0, 4]'
  command: smoke --size 32
  flags: '--box-format xywh'
  status: 1
  kept: 2
  fires: smoke-non-finite
  quarantined: p2.png
  says: box loss is infinite
- name: mask value that resizing would miss
  base: masks
  files:
    masks/p1.png: '@stripes 0,7,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1'
  command: smoke --size 32
  flags: '--num-classes 3'
  status: 1
  kept: 2
  fires: smoke-crash
  quarantined: images/p1.png
  says: Target 7
- name: constant picture and NaN pixels
  base: pictures
  files:
    p1.png: '@stripes 9'
    nan.tif: '@image float-nan.tif'
  command: smoke --size 32
  flags: '--normalize per-image'
  status: 1
  kept: 2
  fires: smoke-non-finite
  quarantined: [nan.tif, p1.png]
  says: [once it is normalised, as it is decoded]
- name: samples that do not load
  base: rows
  files:
    p0.png: '@image sound.jpg 200'
    p1.png: '@remove'
    metadata.jsonl: '@replace "label": 2 => "label": 2.0'
  command: smoke --size 32
  status: 1
  kept: 0
  fires: [smoke-load, smoke-decode]
  quarantined: [p0.png, p1.png, p2.png]
  damaged: p0.png
- name: 'check trains on the kept samples, as repaired'
  base: rows
  files:
    p0.png: '@remove'
    p1.png: '@stripes 9'
    metadata.jsonl: '@replace "label": 2 => "label": 2.0'
  command: check --smoke --size 32
  flags: '--num-classes 3 --normalize per-image'
  status: 1
  kept: 1
  fires: [missing-file, label-type, constant-image, smoke-non-finite, quarantine-side-effect]
  quarantined: [p0.png, p1.png]
  prints: '1 of 3 samples went through'
- name: batch that does not fit
  base: masks
  command: smoke --size 32
  flags: '--num-classes 100000 --device-memory 200M --max-quarantined 5'
  status: 1
  kept: 3
  fires: smoke-memory
  prints: '3 of 3 samples went through'
  says: a batch of 1 fits
- name: 'on a GPU, an assert ruins the context'
  base: pictures
  files:
    asserts.png: '@png'
  environment: 'DATAVET_TRAINER=$BUILD/tests/faulty-trainer'
  command: smoke --size 32
  flags: '--batch-size 2'
  status: 1
  kept: 3
  fires: smoke-crash
  quarantined: asserts.png
  says: 'on cuda:0, the loss asserts'
  prints: '3 of 4 samples went through'
- name: 'on a GPU, a sample overflows only there'
  base: pictures
  files:
    overflows.png: '@png'
  environment: 'DATAVET_TRAINER=$BUILD/tests/faulty-trainer'
  command: smoke --size 32
  status: 1
  kept: 3
  fires: smoke-non-finite
  quarantined: overflows.png
  says: not on the CPU
- name: 'on a GPU, the card fails'
  base: nothing
  files:
    'failing-card-{0,1}.png': '@png'
  environment: 'DATAVET_TRAINER=$BUILD/tests/faulty-trainer'
  command: smoke --size 32
  status: 1
  kept: 2
  fires: smoke-device
  advice: {smoke-device: --device cpu}
- name: 'on a GPU, the trainer is killed once'
  base: pictures
  files:
    killed.png: '@png'
  environment: 'DATAVET_TRAINER=$BUILD/tests/faulty-trainer'
  command: smoke --size 32
  status: 0
  kept: 4
  fires: smoke-transient
  prints: '4 of 4 samples went through'
- name: 'on a GPU, the tensors are elsewhere'
  base: pictures
  files:
    strays.png: '@png'
  environment: 'DATAVET_TRAINER=$BUILD/tests/faulty-trainer'
  command: smoke --size 32
  status: 2
  kept: 0
  prints: ran on cpu
- name: a sample that loads once it is repaired
  base: rows
  files:
    metadata.jsonl: '@replace "label": 2 => "label": 2.0'
  command: smoke --size 32
  flags: --num-classes 3
  status: 1
  kept: 2
  fires: smoke-load
  advice: {smoke-load: fix}
  quarantined: p2.png
- name: 'on a GPU, a model that cannot run on the CPU'
  base: pictures
  files:
    asserts.png: '@png'
  environment: 'STAND_IN=traced-on-cuda DATAVET_TRAINER=$BUILD/tests/faulty-trainer'
  command: smoke --size 32
  status: 1
  kept: 3
  fires: smoke-crash
  quarantined: asserts.png
  says: 'on cuda:0; the CPU could not try it, as the model fails on cpu'
  prints: '3 of 4 samples went through'
- name: 'on a GPU, the card fails under a model that cannot run on the CPU'
  base: nothing
  files:
    'failing-card-{0,1}.png': '@png'
  environment: 'STAND_IN=traced-on-cuda DATAVET_TRAINER=$BUILD/tests/faulty-trainer'
  command: smoke --size 32
  status: 1
  kept: 2
  fires: smoke-device
- name: no picture that datavet can decode
  base: nothing
  files:
    a.tga: '@image unchecked.tga'
  command: smoke --size 32
  status: 1
  kept: 1
  fires: smoke-untried
- name: one picture that datavet cannot decode
  base: pictures
  files:
    a.tga: '@image unchecked.tga'
  command: smoke --size 32
  status: 0
  kept: 4
  spares: smoke-untried
  prints: 1 sample had no image
