# The guesses of a model, which here is a tiny one that sees only colours.
- name: a blue image among the red
  base: tints
  files:
    "red/x.png": "@tint 0000ff"
  run: "$BUILD/libexec/datavet/tiny-model ../model"
  flags: --semantic --embedding-model model
  status: 0
  kept: 61
  fires: "likely-wrong-label"
  says: "labelled 'red', but looks like 'blue'"
- name: no profile makes a guess an error
  base: tints
  files:
    "red/x.png": "@tint 0000ff"
  run: "$BUILD/libexec/datavet/tiny-model ../model"
  flags: --semantic --embedding-model model --set likely-wrong-label=error
  status: 0
  kept: 61
  fires: "likely-wrong-label"
- name: an orange image among the red
  base: tints
  files:
    "red/x.png": "@tint ff4000"
  run: "$BUILD/libexec/datavet/tiny-model ../model"
  flags: --semantic --embedding-model model
  status: 0
  kept: 61
  spares: ["likely-wrong-label", "outlier"]
  prints: "judged 61 labels"
- name: a blue image that a person kept
  base: tints
  files:
    "red/x.png": "@tint 0000ff"
    "../decisions.json": "{\"format_version\": 1, \"decisions\": [{\"action\": \"keep\", \"path\": \"red/x.png\"}]}"
  run: "$BUILD/libexec/datavet/tiny-model ../model"
  flags: --semantic --embedding-model model --decisions decisions.json
  status: 0
  kept: 61
  spares: "likely-wrong-label"
- name: an image that was kept, and has changed
  base: tints
  files:
    "red/x.png": "@tint 0000ff"
    "../decisions.json": "{\"format_version\": 1, \"decisions\": [{\"action\": \"keep\", \"path\": \"red/x.png\", \"content\": \"00000000000000000000000000000000\"}]}"
  run: "$BUILD/libexec/datavet/tiny-model ../model"
  flags: --semantic --embedding-model model --decisions decisions.json
  status: 0
  kept: 61
  fires: "likely-wrong-label"
- name: a green image among red ones without classes
  base: nothing
  files:
    "r{0,1,2,3,4,5}{0,1,2,3,4,5,6,7,8,9}.png": "@tint ff0000"
    "x.png": "@tint 00ff00"
  run: "$BUILD/libexec/datavet/tiny-model ../model"
  flags: --semantic --embedding-model model
  status: 0
  kept: 61
  fires: "outlier"
  says: "unlike the rest of the dataset"
- name: too few images
  base: tints
  files:
    "red/x.png": "@tint 0000ff"
    "red/r2{0,1,2,3,4,5,6,7,8,9}.png": "@remove"
    "blue/b2{0,1,2,3,4,5,6,7,8,9}.png": "@remove"
  run: "$BUILD/libexec/datavet/tiny-model ../model"
  flags: --semantic --embedding-model model
  status: 0
  kept: 41
  spares: "likely-wrong-label"
  prints: "only among 50 images or more"
- name: a model that is not downloaded
  base: tints
  flags: --semantic
  status: 2
  environment: "HF_HUB_CACHE=$PWD/hub"
  prints: "hf download facebook/dinov2-small config.json model.safetensors"
- name: truncated weights
  base: tints
  run: "$BUILD/libexec/datavet/tiny-model ../model; truncate -s -9 ../model/model.safetensors"
  flags: --semantic --embedding-model model
  status: 2
  prints: "is truncated"
- name: a model of another kind
  base: tints
  run: "$BUILD/libexec/datavet/tiny-model ../model; sed -i s/dinov2/vit/ ../model/config.json"
  flags: --semantic --embedding-model model
  status: 2
  prints: "runs only dinov2"
- name: a cache whose variable holds another variable
  base: tints
  run: |
    model=../hub/models--facebook--dinov2-small
    mkdir -p $model/refs $model/snapshots && echo abc >$model/refs/main
    $BUILD/libexec/datavet/tiny-model $model/snapshots/abc
  flags: --semantic
  environment: "MODELS=$PWD HF_HUB_CACHE='$MODELS/hub'"
  status: 0
  kept: 60
  prints: "judged 60 labels"
