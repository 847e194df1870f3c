"""What people run instead of datavet: peers.py NAME PATH JOBS."""

import io
import json
import sys
from collections.abc import Callable
from multiprocessing import Pool
from pathlib import Path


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
    paths = sorted(map(str, Path(folder).iterdir()))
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


def main(name: str, path: str, jobs: str) -> None:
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
