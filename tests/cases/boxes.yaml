- name: sound
  base: objects
  flags: '--num-classes 2'
  status: 0
  kept: 3
  spares: [empty-box, box-outside-image, box-units, box-format, malformed-annotation]
- name: a box may be one pixel wide, and may pass the edges by two pixels
  base: objects
  files:
    metadata.jsonl: '@replace [[8, 8, 4, 4], [50, 9, 9, 9]] => [[8, 8, 1, 4], [-2, -2, 68, 52]]'
  flags: '--box-format xywh'
  status: 0
  kept: 3
  spares: [empty-box, box-outside-image]
- name: four boxes are too few to show that the format is another
  base: pictures
  files:
    metadata.jsonl: |
      {"file_name": "p0.png", "objects": {"bbox": [[30, 20, 20, 10], [40, 30, 10, 10]], "category": [0, 1]}}
      {"file_name": "p1.png", "objects": {"bbox": [[25, 25, 5, 5]], "category": [1]}}
      {"file_name": "p2.png", "objects": {"bbox": [[8, 8, 4, 4]], "category": [0]}}
  flags: '--box-format xyxy --set empty-box=off'
  status: 0
  kept: 3
  spares: box-format
- name: a picture may have no boxes if it has no categories either
  base: objects
  files:
    metadata.jsonl: '@replace [[8, 8, 4, 4], [50, 9, 9, 9]], "category": [1, 1] => [], "category": []'
  status: 0
  kept: 3
  spares: malformed-annotation
- name: no objects
  base: objects
  files:
    metadata.jsonl: '@replace [[8, 8, 4, 4], [50, 9, 9, 9]], "category": [1, 1] => [], "category": []'
  status: 0
  kept: 3
- name: corners are recognised
  base: pictures
  files:
    metadata.jsonl: |
      {"file_name": "p0.png", "objects": [{"box": [40, 30, 60, 45], "label": "a"}]}
      {"file_name": "p1.png", "objects": [{"box": [50, 5, 64, 9], "label": "b"}]}
      {"file_name": "p2.png", "objects": []}
  status: 0
  kept: 3
- name: no area
  base: objects
  files:
    metadata.jsonl: '@replace [8, 8, 4, 4] => [8, 8, 0, 4]'
  status: 1
  kept: 3
  fires: empty-box
  clean:
    metadata.jsonl: '~{"bbox": [[50, 9, 9, 9]], "category": [1]}'
- name: outside
  base: objects
  files:
    metadata.jsonl: '@replace [8, 8, 4, 4] => [8, 8, 90, 4]'
  status: 1
  kept: 2
  fires: box-outside-image
  advice: {box-outside-image: fix --repair clip-boxes}
  quarantined: p2.png
- name: normalised among pixels
  base: objects
  files:
    metadata.jsonl: '@replace [8, 8, 4, 4] => [0.5, 0.5, 0.1, 0.1]'
  status: 1
  kept: 2
  fires: box-units
  quarantined: p2.png
- name: NaN
  base: objects
  files:
    metadata.jsonl: '@replace [8, 8, 4, 4] => [8, NaN, 4, 4]'
  status: 1
  kept: 2
  fires: non-finite-number
  quarantined: p2.png
- name: three numbers
  base: objects
  files:
    metadata.jsonl: '@replace [8, 8, 4, 4] => [8, 8, 4]'
  status: 1
  kept: 2
  fires: malformed-annotation
  quarantined: p2.png
- name: fewer classes than boxes
  base: objects
  files:
    metadata.jsonl: '@replace [1, 1] => [1]'
  status: 1
  kept: 2
  fires: malformed-annotation
  quarantined: p2.png
- name: class out of range
  base: objects
  files:
    metadata.jsonl: '@replace [1, 1] => [1, 2]'
  flags: '--num-classes 2'
  status: 1
  kept: 2
  fires: label-out-of-range
  quarantined: p2.png
- name: all in another format
  base: objects
  flags: '--box-format xyxy'
  status: 1
  incurable: true
  kept: 3
  fires: box-format
  advice: {box-format: --box-format xywh}
- name: 'rotated, for a plain loader'
  base: objects
  files:
    p2.png: '@image rotated.png'
  flags: '--rules plain'
  status: 1
  kept: 2
  fires: rotated-annotations
  never: bake-rotation
  quarantined: p2.png
- name: the picture's own label beside its boxes
  base: pictures
  files:
    metadata.jsonl: |
      {"file_name": "p0.png", "label": 0, "boxes": [[1, 1, 9, 9], [20, 20, 9, 9]]}
      {"file_name": "p1.png", "label": 1, "boxes": [[1, 1, 9, 9]]}
      {"file_name": "p2.png", "label": 1, "boxes": []}
  status: 0
  kept: 3
  prints: labels are in the column 'label'
