"""Keeps the loaders offline, on one thread and out of the home folder, and runs datavet."""

import gc
import importlib.metadata
import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("DATAVET") or Path(__file__).parents[2] / "build/bin/datavet").resolve()
# As it was before the loaders were taken offline, for the one test that downloads a model.
OWN_ENVIRONMENT = dict(os.environ)
LOADERS = ["torch", "torchvision", "pillow", "datasets", "pyarrow", "ultralytics", "pycocotools", "webdataset"]


def pytest_configure(config):
    """The loaders read these settings when they are imported, which is after this hook."""
    config.addinivalue_line("filterwarnings", "ignore::DeprecationWarning:pycocotools.mask")
    scratch = tempfile.TemporaryDirectory(prefix="datavet-loaders-")
    config.add_cleanup(scratch.cleanup)
    for name in ["HF_HOME", "YOLO_CONFIG_DIR", "MPLCONFIGDIR", "TORCH_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"]:
        os.environ[name] = tempfile.mkdtemp(dir=scratch.name)
    os.environ.update(
        HF_HUB_OFFLINE="1",
        HF_DATASETS_OFFLINE="1",
        HF_DATASETS_DISABLE_PROGRESS_BARS="1",
        YOLO_OFFLINE="true",
        YOLO_AUTOINSTALL="false",
        OMP_NUM_THREADS="1",
        MKL_NUM_THREADS="1",
        OPENBLAS_NUM_THREADS="1",
    )


def pytest_collection_finish():
    """Spares the garbage collector the loaders' own objects, which live to the end."""
    gc.freeze()


def pytest_report_header():
    return ", ".join(f"{name} {importlib.metadata.version(name)}" for name in LOADERS)


class Datavet:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments):
        command = [PROGRAM, *arguments, "--jobs", "1", "--no-cache"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=60)
        return done.returncode, done.stdout + done.stderr

    def errors(self, layout, root):
        """The rules that `check` reports as errors, and what it prints."""
        out = self.folder / "results"
        status, report = self.run("check", root, "--out", out, *layout.flags)
        assert status in (0, 1), report
        findings = map(json.loads, (out / "findings.jsonl").read_text(encoding="utf-8").splitlines())
        rules = {finding["rule"] for finding in findings if finding["severity"] == "error"}
        assert status == bool(rules), report
        return rules, report


@pytest.fixture
def datavet(tmp_path):
    return Datavet(tmp_path)


@pytest.fixture
def tmp_path(tmp_path_factory, monkeypatch):
    """Unlike pytest's own, not named after the test: Hugging Face looks for words such as "test" in paths."""
    folder = tmp_path_factory.mktemp("case")
    monkeypatch.chdir(folder)
    return folder
