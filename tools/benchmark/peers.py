"""What people run instead of datavet: peers.py NAME PATH JOBS."""

import io
import json
import os
import sys
from collections.abc import Callable
from multiprocessing import Pool
from pathlib import Path
from typing import Any


def with_pillow(path: str) -> None:
    from PIL import Image

    with Image.open(path) as image:
        image.convert("RGB")


def with_opencv(path: str) -> None:
    import cv2

    cv2.setNumThreads(0)
    if cv2.imread(path) is None:
        raise ValueError(path)


def load_all(load: Callable[[str], None], folder: str, jobs: int) -> None:
    paths = sorted(os.path.join(inner, name) for inner, _, names in os.walk(folder) for name in names)
    if jobs == 1:
        for path in paths:
            load(path)
    else:
        with Pool(jobs) as pool:
            pool.map(load, paths, chunksize=32)


def load_row_group(path: Path, index: int) -> None:
    import pyarrow.parquet as pq
    from PIL import Image

    cells = pq.ParquetFile(path).read_row_group(index, use_threads=False)["image"]
    for cell in cells:
        with Image.open(io.BytesIO(cell["bytes"].as_py())) as image:
            image.convert("RGB")


def with_pyarrow(folder: str, jobs: int) -> None:
    """Each process reads its own row groups, so that no image goes through a pipe."""
    import pyarrow.parquet as pq

    paths = sorted(Path(folder).rglob("*.parquet"))
    groups = [(path, index) for path in paths for index in range(pq.read_metadata(path).num_row_groups)]
    with Pool(jobs) as pool:
        pool.starmap(load_row_group, groups, chunksize=1)


def with_cleanvision(folder: str, jobs: int) -> None:
    """Its default run. The groups of duplicates go to FOLDER.json."""
    from cleanvision import Imagelab

    lab = Imagelab(data_path=folder, verbose=False)
    lab.find_issues(n_jobs=jobs, verbose=False)
    groups = lab.info["exact_duplicates"]["sets"] + lab.info["near_duplicates"]["sets"]
    Path(folder).with_suffix(".json").write_text(json.dumps(groups))


def with_transformers(paths: list[Path], jobs: int) -> Any:
    """The same model at the same size as datavet's, in fp32."""
    import torch
    from PIL import Image
    from transformers import AutoImageProcessor, AutoModel

    torch.set_num_threads(jobs)
    name = "facebook/dinov2-small"
    processor = AutoImageProcessor.from_pretrained(name, size={"height": 168, "width": 168}, do_center_crop=False)
    model = AutoModel.from_pretrained(name).eval()
    with torch.inference_mode():
        batches = ([Image.open(path).convert("RGB") for path in paths[at : at + 16]] for at in range(0, len(paths), 16))
        rows = [model(**processor(batch, return_tensors="pt")).pooler_output for batch in batches]
    return torch.nn.functional.normalize(torch.cat(rows)).numpy()


def with_cleanlab(folder: Path, jobs: int) -> None:
    """Datalab on the same embeddings. Each image's path, label quality and flag go to FOLDER.json."""
    from cleanlab import Datalab

    paths = sorted(folder.glob("*/*"))
    lab = Datalab({"label": [path.parent.name for path in paths]}, label_name="label", verbosity=0)
    lab.find_issues(features=with_transformers(paths, jobs), issue_types={"label": {}})
    issues = lab.get_issues("label")
    names = [str(path.relative_to(folder)) for path in paths]
    lines = zip(names, issues["label_score"].tolist(), issues["is_label_issue"].tolist(), strict=True)
    folder.with_suffix(".json").write_text(json.dumps(list(lines)))


def with_ultralytics(folder: str | None) -> None:
    """The scan at the start of a training run. Without a folder, it only imports what that needs."""
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    from ultralytics.data.dataset import YOLODataset

    if folder:
        YOLODataset(img_path=folder, data={"names": {0: "thing"}, "channels": 3}, augment=False)


def main(name: str, path: str, jobs: str) -> None:
    if name in ("transformers", "cleanlab"):
        # The benchmark's own datasets.py would hide Hugging Face's.
        del sys.path[0]
    if name == "transformers":
        with_transformers(sorted(Path(path).iterdir()), int(jobs))
        return
    if name.endswith("ultralytics"):
        return with_ultralytics(path if name == "ultralytics" else None)
    if name == "cleanlab":
        return with_cleanlab(Path(path), int(jobs))
    if name == "cleanvision":
        return with_cleanvision(path, int(jobs))
    if name == "pyarrow":
        return with_pyarrow(path, int(jobs))
    if name == "pycocotools":
        from pycocotools.coco import COCO

        COCO(path)
        return
    load_all({"pillow": with_pillow, "opencv": with_opencv}[name], path, int(jobs))


if __name__ == "__main__":
    main(*sys.argv[1:])
