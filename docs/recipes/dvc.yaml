# dvc.yaml: `dvc repro` stops before training if the data does not pass.
stages:
  vet:
    cmd: datavet check data --num-classes 3 --out datavet-out
    deps: [data]
    outs: [datavet-out/clean]
  train:
    cmd: python3 train.py
    deps: [data, datavet-out/clean, train.py]
