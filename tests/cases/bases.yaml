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
