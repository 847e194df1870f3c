"""What people run instead of datavet: peers.py NAME PATH JOBS."""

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
    if name == "pycocotools":
        from pycocotools.coco import COCO

        COCO(path)
        return
    load_all({"pillow": with_pillow, "opencv": with_opencv}[name], path, int(jobs))


if __name__ == "__main__":
    main(*sys.argv[1:])
