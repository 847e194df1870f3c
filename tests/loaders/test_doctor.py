"""`datavet doctor` asks a real PyTorch, on a machine whose driver is the tests' stand-in."""

import json
import os
import subprocess
import sys
from pathlib import Path

import torch


def test_doctor_tells_what_pytorch_is_built_for(tmp_path):
    program = Path(os.environ["DATAVET"])
    environment = {**os.environ, "LD_LIBRARY_PATH": str(program.parent.parent / "tests/driver")}
    (tmp_path / "torch.py").write_text("raise SystemExit('a module of the current folder was run')")
    words = [program, "doctor", "--python", sys.executable, "--format", "json", "--record", "machine.json"]
    run = subprocess.run(words, env=environment, cwd=tmp_path, capture_output=True, text=True)
    (found,) = json.loads((tmp_path / "machine.json").read_text())["frameworks"]
    assert (found["version"], found["cuda"]) == (torch.__version__, torch.version.cuda or "")
    assert ("framework-cpu-build" in json.loads(run.stdout)["findings"]) == (torch.version.cuda is None)
