"""Random sequences of fix, edit, kill, rename and undo, on random messy datasets and on their subfolders.

No byte of the user's is ever lost, and a status of 0 always means what it says.
DATAVET_FIX_SEEDS is the number of sequences.
"""

import contextlib
import io
import json
import os
import random
import re
import subprocess
import tarfile

import pytest
from PIL import Image

STEPS = 7


def picture(rng):
    stream = io.BytesIO()
    Image.frombytes("RGB", (16, 16), rng.randbytes(768)).save(stream, "PNG")
    return stream.getvalue()


def some_picture(rng):
    return picture(rng)[:60] + rng.randbytes(8) if rng.random() < 0.15 else picture(rng)


def manifest(rng, top):
    files = {f"{top}/img/{n}.png": some_picture(rng) for n in range(rng.randint(4, 7))}
    labels = [0, 1, 0, 1, 0, 1, 1.0, "1", None]
    rows = [{"file_name": name.removeprefix(f"{top}/"), "label": rng.choice(labels)} for name in files]
    return files | {f"{top}/metadata.jsonl": "".join(json.dumps(row) + "\n" for row in rows).encode()}


def class_folders(rng, top):
    files = {f"{top}/{name}/{n}.png": some_picture(rng) for name in ("cat", "dog") for n in range(rng.randint(2, 4))}
    strays = ["scripts/run.py", ".ipynb_checkpoints/a.txt", "cat/._0.png", "cat/0.json", "new/.DS_Store"]
    return files | {f"{top}/{name}": rng.randbytes(12) for name in rng.sample(strays, rng.randint(0, 2))}


def yolo(rng, top):
    files = {}
    for n in range(rng.randint(4, 6)):
        files[f"{top}/images/{n}.png"] = some_picture(rng)
        row = rng.choice(["0 0.5 0.5 {} 0.4", "1 0.5 0.5 {} 0.4", "1,0.5,0.5,{},0.4", "0 nan 0.5 {} 0.4"])
        files[f"{top}/labels/{n}.txt"] = (row.format(rng.uniform(0.1, 0.5)) + "\n").encode()
    return files | {f"{top}/picked.txt": "".join(f"images/{n}.png\n" for n in range(4)).encode()}


def shard(rng, top):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for n in range(6):
            for name, data in [(f"{n}.png", some_picture(rng)), (f"{n}.cls", rng.choice([b"0", b"1", b"1.0"]))]:
                member = tarfile.TarInfo(name)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return {f"{top}/shard.tar": stream.getvalue()}


class Story:
    def __init__(self, place, seed):
        self.place, self.rng = place, random.Random(seed)
        self.name = "data"
        self.parts = self.rng.choice([["a", "b"], ["train", "val"]])
        layout = self.rng.choice([manifest, manifest, class_folders, yolo, shard])
        for part in self.parts:
            for name, data in layout(self.rng, f"disk/data/{part}").items():
                (place / name).parent.mkdir(parents=True, exist_ok=True)
                (place / name).write_bytes(data)
                (place / name).chmod(self.rng.choice([0o644, 0o600, 0o664]))
        self.start = self.state()
        self.owed = {data for data, _ in self.start.values()}
        self.is_edited = False
        self.log = []

    def files(self, folder="disk"):
        return sorted(path for path in (self.place / folder).rglob("*") if path.is_file())

    def dataset_files(self):
        files = self.files(f"disk/{self.name}")
        return [path for path in files if "datavet-backup" not in str(path) and path.name != ".datavet-moving"]

    def state(self):
        root = self.place / f"disk/{self.name}"
        return {str(path.relative_to(root)): (path.read_bytes(), path.stat().st_mode) for path in self.dataset_files()}

    def target(self):
        return "/".join(["disk", self.name, *self.rng.choice([[], *([part] for part in self.parts)])])

    def run(self, *arguments, fault=None):
        environment = dict(self.place.environment)
        if fault:
            library = self.place.project / "build/tests/libfile-faults.so"
            environment |= {"LD_PRELOAD": str(library), "FAULT_FOLDER": str(self.place / "disk"), **fault}
        done = subprocess.run(
            ["datavet", *arguments], cwd=self.place.root, env=environment, capture_output=True, text=True, timeout=120
        )
        self.log.append(f"$ {fault or ''} datavet {' '.join(arguments)}: {done.returncode}\n{done.stdout}{done.stderr}")
        assert done.returncode in (0, 1, 2) or "FAULT_KILL_AT" in (fault or {})
        return done

    def fault(self):
        kind = self.rng.choice([None, None, None, "FAULT_KILL_AT", "FAULT_KILL_AT", "FAULT_FULL_AT", "FAULT_ONCE_AT"])
        fault = {kind: str(self.rng.randint(1, 30))} if kind else {}
        return fault | ({"FAULT_EXDEV": "1"} if self.rng.random() < 0.15 else {})

    def is_cut_short(self):
        return any(path.name == "pending.jsonl" for path in self.files())

    def samples(self, target):
        done = self.run("check", target, "--format", "json")
        return done.returncode, None if done.returncode == 2 else json.loads(done.stdout)["samples"]

    def fix(self):
        target, before, was_cut_short = self.target(), self.state(), self.is_cut_short()
        _, samples = self.samples(target)
        force = ["--force"] if self.rng.random() < 0.5 else []
        done = self.run("fix", target, "--in-place", *force, fault=self.fault())
        if done.returncode == 2 and not was_cut_short and "could not be rolled back" not in done.stderr:
            assert self.state() == before
        if done.returncode in (0, 1):
            status, left = self.samples(target)
            assert status == done.returncode
            said = re.search(r"Left out (\d+) of", done.stdout)
            assert was_cut_short or samples - left == (int(said[1]) if said else 0)
            assert force or was_cut_short or 2 * left >= samples

    def copy(self):
        before, to = self.state(), f"disk/copy-{len(self.log)}"
        done = self.run("fix", self.target(), "--to", to, "--copy", fault=self.fault())
        assert self.state() == before
        if done.returncode in (0, 1):
            assert self.samples(to)[0] == done.returncode
        elif done.returncode == 2 and "No space left" not in done.stderr:
            assert not (self.place / to).exists()
        subprocess.run(["rm", "-rf", self.place / to, *(self.place / "disk").glob(".copy-*")], check=True)

    def undo(self):
        before = self.state()
        done = self.run("undo", self.target(), fault=self.fault())
        if done.returncode == 2 and "half done" not in done.stderr:
            assert self.state() == before

    def edit(self):
        if not (files := self.dataset_files()):
            return
        path = self.rng.choice(files)
        old = path.read_bytes()
        new = picture(self.rng) if path.suffix == ".png" else old + self.rng.choice([b"\n", b" ", b"\n\n"])
        path.write_bytes(new)
        self.owed = self.owed - {old} | {new}
        self.is_edited = True
        self.log.append(f"edit {path}")

    def rename(self):
        # Only a file system that keeps times of birth lets a backup be found under the dataset's old name.
        with contextlib.suppress(FileNotFoundError):
            (self.place / f"disk/{self.name}.datavet-backup").rename(self.place / f"disk/{self.name}x.datavet-backup")
        (self.place / f"disk/{self.name}").rename(self.place / f"disk/{self.name}x")
        self.name += "x"
        self.log.append(f"rename to {self.name}")

    def require_nothing_lost(self):
        assert not self.owed - {path.read_bytes() for path in self.files()}

    def play(self):
        for _ in range(STEPS):
            self.rng.choice([self.fix] * 5 + [self.undo] * 2 + [self.edit, self.copy, self.rename])()
            self.require_nothing_lost()
        # A fix of the whole may lie between two fixes of a part, so it can take several passes to undo them all.
        targets = [f"disk/{self.name}", *(f"disk/{self.name}/{part}" for part in self.parts)]
        for _ in range(STEPS):
            results = [self.run("undo", target) for target in targets]
            if not any("Restored" in done.stdout for done in results):
                break
        self.require_nothing_lost()
        if not self.is_edited:
            assert [done.returncode for done in results] == [0] * len(targets)
            assert self.state() == self.start


@pytest.mark.parametrize("seed", range(int(os.environ.get("DATAVET_FIX_SEEDS", "25"))))
def test_nothing_is_lost_and_status_0_is_true(place, seed):
    story = Story(place, seed)
    try:
        story.play()
    finally:
        print("\n".join(story.log))
