"""Tests of datavet with other people's programs: a browser, git, pre-commit, Slurm."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

PROJECT = Path(__file__).resolve().parents[2]


class Place:
    """A temporary folder, in which commands find datavet and have a home of their own."""

    project = PROJECT

    def __init__(self, root):
        self.root = root
        (root / "home").mkdir()
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("GIT", "XDG_", "SLURM"))}
        self.environment = inherited | {"HOME": str(root / "home"), "PATH": f"{PROJECT}/build/bin:{os.environ['PATH']}"}

    def __truediv__(self, name):
        return self.root / name

    def run(self, command, status=0):
        done = subprocess.run(
            ["bash", "-ec", command], cwd=self.root, env=self.environment, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def write(self, name, text):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_text(text)

    def picture(self, name, seed=None, size=(160, 120)):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        noise = random.Random(ascii(name) if seed is None else seed).randbytes(12 * 12 * 3)
        Image.frombytes("RGB", (12, 12), noise).resize(size).save(self / name)

    def mask(self, name, value):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (160, 120), value).save(self / name)

    def write_rows(self, name, rows):
        self.write(name, "".join(json.dumps(row) + "\n" for row in rows))

    def read_rows(self, name):
        return [json.loads(line) for line in (self / name).read_text().splitlines()]


@pytest.fixture
def place(tmp_path):
    return Place(tmp_path)


@pytest.fixture
def repository(place):
    """A git repository whose data/ is in LFS, and has one bad label among six rows."""
    place.write("home/.gitconfig", "[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    place.write(".gitignore", "home\ndatavet-out\n")
    for number in range(6):
        place.picture(f"data/{number}.jpg")
    place.write_rows("data/metadata.jsonl", [{"file_name": f"{n}.jpg", "label": n % 3 if n else 9} for n in range(6)])
    place.run("git init -q; git lfs install; git lfs track '*.jpg'; git add -A; git commit -qm first")
    return place


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_report(browser, place):
    """Opens the report, and at the end requires that it ran cleanly and asked for no other file."""
    trouble = []

    def load(**options):
        page = browser.new_page(**options)
        address = (place / "datavet-out/report.html").as_uri()
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on("console", trouble.append)
        page.on("request", lambda request: request.url == address or trouble.append(request))
        page.goto(address)
        return page

    yield load
    assert trouble == []
