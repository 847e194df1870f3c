nothing: {files: {}}

pictures:
  files:
    p{0,1,2}.png: "@png"

rows:
  base: pictures
  files:
    metadata.jsonl: |
      {"file_name": "p0.png", "prompt": "해변 café", "label": 0}
      {"file_name": "p1.png", "prompt": "a dog", "label": 1}
      {"file_name": "p2.png", "prompt": "a bird", "label": 2}

table:
  base: pictures
  files:
    metadata.csv: |
      file_name,prompt,label
      p0.png,해변 café,0
      p1.png,a dog,1
      p2.png,a bird,2

names:
  base: pictures
  files:
    metadata.jsonl: |
      {"file_name": "p0.png", "label": "cat"}
      {"file_name": "p1.png", "label": "dog"}
      {"file_name": "p2.png", "label": "cat"}

targets:
  base: pictures
  files:
    metadata.jsonl: |
      {"file_name": "p0.png", "label": 0.5}
      {"file_name": "p1.png", "label": 1.25}
      {"file_name": "p2.png", "label": 7.5}

vectors:
  base: pictures
  files:
    metadata.jsonl: |
      {"file_name": "p0.png", "label": [1, 0, 1]}
      {"file_name": "p1.png", "label": [0, 1, 0]}
      {"file_name": "p2.png", "label": [0, 1, 1]}

objects:
  base: pictures
  files:
    metadata.jsonl: |
      {"file_name": "p0.png", "objects": {"bbox": [[30, 20, 20, 10], [0, 0, 64, 48]], "category": [0, 1]}}
      {"file_name": "p1.png", "objects": {"bbox": [[40, 30, 10, 10], [25, 25, 5, 5]], "category": [1, 0]}}
      {"file_name": "p2.png", "objects": {"bbox": [[8, 8, 4, 4], [50, 9, 9, 9]], "category": [1, 1]}}

splits:
  files:
    "{train,test}/p{0,1}.png": "@png"
    "{train,test}/metadata.jsonl": |
      {"file_name": "p0.png", "label": 0, "weight": 1}
      {"file_name": "p1.png", "label": 1, "weight": 2}

folders:
  files:
    "{train,val}/{cat,dog}/p{0,1}.png": "@png"

captions:
  base: pictures
  files:
    p{0,1,2}.txt: "a photo\n"

masks:
  files:
    images/p{0,1,2}.png: "@png"
    masks/p{0,1,2}.png: "@stripes 0,1,2"

yolo:
  files:
    images/{train/p0,train/p1,val/p2}.png: "@png"
    labels/{train/p0,train/p1,val/p2}.txt: "0 0.5 0.5 0.4 0.4\n1 0.2 0.2 0.1 0.1\n"
    data.yaml: |
      train: images/train
      val: images/val
      names: [cat, dog]

polygons:
  base: yolo
  files:
    labels/{train/p0,train/p1,val/p2}.txt: "0 0.1 0.1 0.8 0.1 0.5 0.9\n1 0.1 0.1 0.3 0.1 0.3 0.3 0.1 0.3\n"

pose:
  base: yolo
  files:
    labels/{train/p0,train/p1,val/p2}.txt: "0 0.5 0.5 0.4 0.4 0.5 0.5 2 0 0 0\n1 0.2 0.2 0.1 0.1 0.2 0.2 1 0.25 0.2 2\n"
    data.yaml: "+kpt_shape: [2, 3]"

coco:
  base: pictures
  files:
    coco.json: |
      {"images": [
        {"id": 1, "file_name": "p0.png", "width": 64, "height": 48},
        {"id": 2, "file_name": "p1.png", "width": 64, "height": 48},
        {"id": 3, "file_name": "p2.png", "width": 64, "height": 48}
      ], "annotations": [
        {"id": 11, "image_id": 1, "category_id": 1, "bbox": [4, 4, 20, 20], "area": 400, "iscrowd": 0, "segmentation": [[4, 4, 24, 4, 24, 24]]},
        {"id": 12, "image_id": 3, "segmentation": [[5, 5, 25, 5, 25, 25]], "category_id": 3, "bbox": [5, 5, 20, 20], "area": 200, "iscrowd": 0},
        {"id": 13, "image_id": 1, "category_id": 3, "bbox": [6, 6, 20, 20], "area": 400, "iscrowd": 1, "segmentation": {"size": [48, 64], "counts": [3000, 72]}},
        {"id": 14, "image_id": 2, "category_id": 1, "bbox": [7, 7, 20, 20], "area": 400, "iscrowd": 0, "segmentation": [[7, 7, 27, 7, 27, 27]], "note": "x"}
      ], "categories": [{"id": 1, "name": "cat"}, {"id": 3, "name": "dog"}]}

coco splits:
  files:
    "{train,valid}/p{0,1}.png": "@png"
    "{train,valid}/coco.json": |
      {"images": [
        {"id": 1, "file_name": "p0.png", "width": 64, "height": 48},
        {"id": 2, "file_name": "p1.png", "width": 64, "height": 48}
      ], "annotations": [
        {"id": 1, "image_id": 1, "category_id": 1, "bbox": [4, 4, 20, 20], "area": 400, "iscrowd": 0},
        {"id": 2, "image_id": 2, "category_id": 3, "bbox": [5, 5, 10, 10], "area": 100, "iscrowd": 0}
      ], "categories": [{"id": 1, "name": "cat"}, {"id": 3, "name": "dog"}]}

coco keypoints:
  base: pictures
  files:
    coco.json: |
      {"images": [
        {"id": 1, "file_name": "p0.png", "width": 64, "height": 48},
        {"id": 2, "file_name": "p1.png", "width": 64, "height": 48},
        {"id": 3, "file_name": "p2.png", "width": 64, "height": 48}
      ], "annotations": [
        {"id": 1, "image_id": 1, "category_id": 1, "bbox": [4, 4, 20, 20], "area": 400, "iscrowd": 0, "keypoints": [5, 5, 2, 9, 9, 1], "num_keypoints": 2},
        {"id": 2, "image_id": 2, "category_id": 1, "bbox": [4, 4, 20, 20], "area": 400, "iscrowd": 0, "keypoints": [6, 6, 2, 0, 0, 0], "num_keypoints": 1},
        {"id": 3, "image_id": 3, "category_id": 1, "bbox": [4, 4, 20, 20], "area": 400, "iscrowd": 0, "keypoints": [0, 0, 0, 0, 0, 0], "num_keypoints": 0}
      ], "categories": [{"id": 1, "name": "cat", "keypoints": ["nose", "tail"]}]}

# The files that `shard` packs, in the order in which it is given them.
members:
  base: pictures
  files:
    p{0,2}.cls: "0"
    p1.cls: "1"
    shard: 'tar --format=ustar --remove-files -caf "$@"; rm -f shard'

json members:
  base: members
  files:
    p{0,1,2}.cls: "@remove"
    p{3,4,5}.png: "@png"
    p{0,2,4}.json: '{"label": 0, "caption": "a cat", "weight": 1, "error_message": null}'
    p{1,3,5}.json: '{"label": 1, "caption": "a dog", "weight": 2, "error_message": null}'

# The files that `make-tables` turns into a Parquet file.
embedded:
  base: pictures
  files:
    features.json: '{"image": {"_type": "Image"}, "label": {"_type": "ClassLabel", "names": ["cat", "dog", "bird"]}}'
    data/train.parquet.rows: |
      {"image": {"bytes": "@p0.png", "path": "p0.png"}, "label": 0}
      {"image": {"bytes": "@p1.png", "path": "p1.png"}, "label": 1}
      {"image": {"bytes": "@p2.png", "path": null}, "label": 2}

# The same for a repository of the Hub.
repository:
  files:
    p{0,1,2,3,4}.png: "@png"
    features.json: '{"image": {"_type": "Image"}, "label": {"_type": "ClassLabel", "names": ["cat", "dog"]}}'
    data/train-00000-of-00002.parquet.rows: |
      {"image": {"bytes": "@p0.png", "path": null}, "label": 0}
      {"image": {"bytes": "@p1.png", "path": null}, "label": 1}
    data/train-00001-of-00002.parquet.rows: |
      {"image": {"bytes": "@p2.png", "path": null}, "label": 0}
      {"image": {"bytes": "@p3.png", "path": null}, "label": 1}
    data/test-00000-of-00001.parquet.rows: |
      {"image": {"bytes": "@p4.png", "path": null}, "label": 0}
    README.md: |
      ---
      configs:
      - config_name: default
        data_files:
        - {split: train, path: data/train-*}
        - {split: test, path: data/test-*}
      dataset_info:
        splits:
        - {name: train, num_bytes: 1, num_examples: 4}
        - {name: test, num_bytes: 1, num_examples: 1}
      ---

# A healthy machine, as `datavet doctor --record` writes one.
machine:
  uid: 1000
  pci_cards: [{address: "0000:01:00.0", driver: nvidia}]
  module_version: 550.54.15
  nvml:
    found: true
    version: 550.54.15
    nodes: [{path: /dev/nvidia0}, {path: /dev/nvidiactl}]
    cards:
      - {name: RTX 3090, uuid: GPU-a1, minor: 0, capability: 86, total: 25769803776, used: 1048576, free: 25768755200}
      - {name: RTX 3090, uuid: GPU-b1, minor: 1, capability: 86, total: 25769803776, used: 1048576, free: 25768755200}
      - {name: RTX 3090, uuid: GPU-c1, minor: 2, capability: 86, total: 25769803776, used: 1048576, free: 25768755200}
      - {name: RTX 3090, uuid: GPU-d1, minor: 3, capability: 86, total: 25769803776, used: 1048576, free: 25768755200}
  cuda: {found: true, version: 12040, devices: &devices [{uuid: GPU-a1}, {uuid: GPU-b1}, {uuid: GPU-c1}, {uuid: GPU-d1}]}
  python: /opt/env/bin/python
  frameworks: [{name: torch, version: 2.7.0, cuda: "12.6", kernels: [sm_75, sm_80, sm_90], devices: *devices}]
  limits: {open_files: 65536, open_files_ceiling: 1048576, shm_free: 34359738368, machine_memory: 68719476736,
           usable_memory: 68719476736, visible_cores: 16, usable_cores: 16}

voc:
  files:
    JPEGImages/p{0,1,2}.jpg: "@jpeg"
    Annotations/p{0,1,2}.xml: |
      <annotation>
        <size><width>64</width><height>48</height><depth>3</depth></size>
        <object><name>cat</name><difficult>0</difficult><bndbox><xmin>4</xmin><ymin>5</ymin><xmax>30</xmax><ymax>31</ymax></bndbox></object>
        <object><name>dog</name><difficult>1</difficult><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>64</xmax><ymax>48</ymax></bndbox></object>
      </annotation>
    ImageSets/Main/train.txt: "p0\np1\n"
    ImageSets/Main/val.txt: "p2\n"
    ImageSets/Main/trainval.txt: "p0\np1\np2\n"

voc-beside:
  base: pictures
  files:
    p{0,1,2}.xml: |
      <annotation><size><width>64</width><height>48</height></size>
      <object><name>cat</name><difficult>0</difficult><bndbox><xmin>4</xmin><ymin>5</ymin><xmax>30</xmax><ymax>31</ymax></bndbox></object>
      <object><name>dog</name><difficult>0</difficult><bndbox><xmin>9</xmin><ymin>9</ymin><xmax>20</xmax><ymax>21</ymax></bndbox></object>
      </annotation>

labelme:
  base: pictures
  files:
    p0.json: |
      {"imagePath": "p0.png", "imageData": null, "imageWidth": 64, "imageHeight": 48, "flags": {}, "shapes": [
        {"label": "cat", "shape_type": "polygon", "points": [[4, 4], [30, 4], [20, 30]]},
        {"label": "dog", "shape_type": "rectangle", "points": [[9, 8], [40, 41]]}]}
    p1.json: |
      {"imagePath": "p1.png", "imageData": null, "imageWidth": 64, "imageHeight": 48, "flags": {}, "shapes": [
        {"label": "cat", "shape_type": "polygon", "points": [[4, 4], [30, 4], [20, 30]]},
        {"label": "dog", "shape_type": "rectangle", "points": [[9, 8], [40, 41]]}]}
    p2.json: |
      {"imagePath": "p2.png", "imageData": null, "imageWidth": 64, "imageHeight": 48, "flags": {}, "shapes": [
        {"label": "cat", "shape_type": "polygon", "points": [[4, 4], [30, 4], [20, 30]]},
        {"label": "dog", "shape_type": "rectangle", "points": [[9, 8], [40, 41]]}]}

cvat:
  files:
    images/p{0,1,2}.png: "@png"
    annotations.xml: |
      <?xml version="1.0" encoding="utf-8"?>
      <annotations>
        <meta><job><labels><label><name>cat</name></label><label><name>dog</name></label></labels></job></meta>
        <image id="0" name="p0.png" width="64" height="48">
          <box label="cat" xtl="4.5" ytl="4" xbr="30" ybr="30"/>
          <polygon label="dog" points="4,4;30,4;20,30"/>
        </image>
        <image id="1" name="p1.png" width="64" height="48">
          <box label="dog" xtl="9" ytl="8" xbr="40" ybr="41"></box>
          <tag label="cat"/>
        </image>
        <image id="2" name="p2.png" width="64" height="48"/>
      </annotations>

box-rows:
  files:
    images/p{0,1,2}.png: "@png"
    boxes.csv: |
      filename,width,height,class,xmin,ymin,xmax,ymax
      p0.png,64,48,cat,4,5,30,31
      p1.png,64,48,dog,9,8,40,41
      p2.png,64,48,cat,1,2,20,21
      p0.png,64,48,dog,0,0,64,48
      p1.png,64,48,cat,7,6,22,23

list:
  files:
    images/p{0,1,2}.png: "@png"
    train.txt: "images/p0.png 0\nimages/p1.png 1\nimages/p2.png 0\n"

pairs:
  files:
    "{source,target}/p{0,1,2}.png": "@png"

colour-masks:
  files:
    images/p{0,1,2}.png: "@png"
    masks/p{0,1,2}.png: "@colours 000000,804080,008000"
    class_dict.csv: "name,r,g,b\nvoid,0,0,0\nroad,128,64,128\ntree,0,128,0\n"

messages:
  base: pictures
  files:
    rows.jsonl: |
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["p0.png"]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["p1.png"]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["p2.png"]}

llava:
  base: pictures
  files:
    rows.jsonl: |
      {"id": "p0.png", "image": "p0.png", "conversations": [{"from": "human", "value": "<image>\nWhat is it?"}, {"from": "gpt", "value": "Noise."}]}
      {"id": "p1.png", "image": "p1.png", "conversations": [{"from": "human", "value": "<image>\nWhat is it?"}, {"from": "gpt", "value": "Noise."}]}
      {"id": "p2.png", "image": "p2.png", "conversations": [{"from": "human", "value": "<image>\nWhat is it?"}, {"from": "gpt", "value": "Noise."}]}

blocks:
  base: pictures
  files:
    rows.jsonl: |
      {"messages": [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "What is it?"}]}, {"role": "assistant", "content": [{"type": "text", "text": "Noise."}]}], "images": ["p0.png"]}
      {"messages": [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "What is it?"}]}, {"role": "assistant", "content": [{"type": "text", "text": "Noise."}]}], "images": ["p1.png"]}
      {"messages": [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "What is it?"}]}, {"role": "assistant", "content": [{"type": "text", "text": "Noise."}]}], "images": ["p2.png"]}

renamed:
  base: pictures
  files:
    rows.jsonl: |
      {"talk": [{"who": "asker", "says": "<image>What is it?"}, {"who": "model", "says": "Noise."}], "pictures": ["p0.png"]}
      {"talk": [{"who": "asker", "says": "<image>What is it?"}, {"who": "model", "says": "Noise."}], "pictures": ["p1.png"]}
      {"talk": [{"who": "asker", "says": "<image>What is it?"}, {"who": "model", "says": "Noise."}], "pictures": ["p2.png"]}
    dataset_info.json: |
      {"mine": {"file_name": "rows.jsonl", "formatting": "sharegpt", "columns": {"messages": "talk", "images": "pictures"}, "tags": {"role_tag": "who", "content_tag": "says", "user_tag": "asker", "assistant_tag": "model"}}}

preferences:
  base: pictures
  files:
    rows.jsonl: |
      {"conversations": [{"from": "human", "value": "<image>Which?"}], "chosen": {"from": "gpt", "value": "Noise."}, "rejected": {"from": "gpt", "value": "A cat."}, "images": ["p0.png"]}
      {"conversations": [{"from": "human", "value": "<image>Which?"}], "chosen": {"from": "gpt", "value": "Noise."}, "rejected": {"from": "gpt", "value": "A cat."}, "images": ["p1.png"]}
      {"conversations": [{"from": "human", "value": "<image>Which?"}], "chosen": {"from": "gpt", "value": "Noise."}, "rejected": {"from": "gpt", "value": "A cat."}, "images": ["p2.png"]}

grounded:
  base: pictures
  files:
    rows.jsonl: |
      {"messages": [{"role": "user", "content": "<image>Find <ref-object>."}, {"role": "assistant", "content": "<bbox>"}], "images": ["p0.png"], "objects": {"ref": ["noise"], "bbox": [[1, 2, 30, 40]]}}
      {"messages": [{"role": "user", "content": "<image>Find <ref-object>."}, {"role": "assistant", "content": "<bbox>"}], "images": ["p1.png"], "objects": {"ref": ["noise"], "bbox": [[1, 2, 30, 40]]}}
      {"messages": [{"role": "user", "content": "<image>Find <ref-object>."}, {"role": "assistant", "content": "<bbox>"}], "images": ["p2.png"], "objects": {"ref": ["noise"], "bbox": [[1, 2, 30, 40]]}}

tints:
  files:
    red/r{0,1,2}{0,1,2,3,4,5,6,7,8,9}.png: "@tint ff0000"
    blue/b{0,1,2}{0,1,2,3,4,5,6,7,8,9}.png: "@tint 0000ff"
