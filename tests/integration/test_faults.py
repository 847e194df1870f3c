"""A machine that fails under a check. DATAVET_KILLS sets how many runs are killed."""

import json
import os
import random
import shutil
import signal
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

CHECK = "datavet check set --num-classes 3"
COUNT = 400


def results(folder):
    inexact = ("summary.json", "report.html", ".datavet-staging")
    files = (path for path in folder.rglob("*") if path.is_file() and path.relative_to(folder).parts[0] not in inexact)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files if path.name != ".datavet-files"}


def family(place):
    """The live processes that were started in this place."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (folder / "cwd").resolve(strict=True) == place.root:
                found.append(int(folder.name))
    return found


def assert_none_is_left(place):
    deadline = time.monotonic() + 20
    while family(place):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def expected(place):
    for number in range(COUNT):
        place.picture(f"set/images/{number}.jpg", size=(400, 300))
    os.truncate(place / "set/images/7.jpg", 2000)
    place.write_rows("set/metadata.jsonl", [{"file_name": f"images/{n}.jpg", "label": n % 3} for n in range(COUNT)])
    place.run(f"{CHECK} --out expected --no-cache", status=1)
    return results(place / "expected")


def test_kills_at_random_moments(place, expected):
    chance = random.Random(0)
    start = time.monotonic()
    place.run(f"{CHECK} --out out", status=1)
    whole, kills = time.monotonic() - start, 0
    while kills < int(os.environ.get("DATAVET_KILLS", 16)):
        if chance.random() < 0.7:
            shutil.rmtree(place / "home/.cache", ignore_errors=True)
        if chance.random() < 0.5:
            shutil.rmtree(place / "out", ignore_errors=True)
        words = [*CHECK.split(), "--out", "out"]
        run = subprocess.Popen(words, cwd=place.root, env=place.environment, stdout=subprocess.DEVNULL)
        time.sleep(chance.uniform(0, whole))
        victims = [number for number in family(place) if (number == run.pid) == (kills % 2 == 0)]
        with suppress(ProcessLookupError, IndexError):
            os.kill(chance.choice(victims), signal.SIGKILL)
            kills += 1
        # A worker's death costs nothing: its images are tried again.
        assert run.wait(timeout=60) in (1, -signal.SIGKILL)
        assert_none_is_left(place)
        if run.returncode == 1 or (place / "out/summary.json").exists():
            assert results(place / "out") == expected
    place.run(f"{CHECK} --out out", status=1)
    assert results(place / "out") == expected


@pytest.mark.parametrize("fault, status", [("FAULT_FULL_AT", 2), ("FAULT_KILL_AT", -signal.SIGKILL)])
def test_a_full_disk_or_a_kill_at_each_write_leaves_one_runs_results_or_no_summary(place, expected, fault, status):
    faults = {"LD_PRELOAD": f"{place.project}/build/tests/libfile-faults.so", "FAULT_FOLDER": f"{place.root}/out"}
    place.run("datavet check set --num-classes 2 --out earlier", status=1)
    for step in range(1, 200):
        place.run("rm -rf out; cp -r earlier out")
        environment = place.environment | faults | {fault: str(step)}
        run = subprocess.run([*CHECK.split(), "--out", "out"], cwd=place.root, env=environment, capture_output=True)
        if run.returncode == 1:
            break
        assert run.returncode == status
        assert status != 2 or b"No space left" in run.stderr
        if (place / "out/summary.json").exists():
            assert results(place / "out") in (expected, results(place / "earlier"))
        place.run(f"{CHECK} --out out", status=1)
    assert 15 < step < 199
    assert results(place / "out") == expected


def test_a_read_only_dataset_and_cache(place, expected):
    # Root gives up its right to ignore permissions.
    plain = "setpriv --bounding-set=-dac_override,-dac_read_search" if os.getuid() == 0 else ""
    place.run(f"{CHECK} --fast --out out", status=1)
    place.run(f"chmod -R a-w set home; ! {plain} touch set/x")
    assert "without the cache" in place.run(f"{plain} {CHECK} --out out", status=1).stderr
    assert results(place / "out") == expected
    place.run("chmod -R u+w set home")


@pytest.mark.parametrize("path", ["set", "set/data.yaml"])
def test_a_folder_that_cannot_be_listed(place, path):
    plain = "setpriv --bounding-set=-dac_override,-dac_read_search" if os.getuid() == 0 else ""
    for name in ["train/a", "train/more/b", "val/c"]:
        place.picture(f"set/images/{name}.jpg")
        place.write(f"set/labels/{name}.txt", "0 0.5 0.5 0.2 0.2\n")
    place.write("set/data.yaml", "train: images/train\nval: images/val\nnames: [cat]\n")
    place.run(f"{plain} datavet check {path}; chmod 0 set/images/train/more")
    assert "images/train/more: the folder cannot be listed" in place.run(f"{plain} datavet check {path}", 1).stdout
    assert "would lack" in place.run(f"{plain} datavet fix {path} --to copy", status=2).stderr
    place.run("chmod 755 set/images/train/more")


@pytest.mark.parametrize("jobs", [2, 16, 64])
def test_64_descriptors(place, expected, jobs):
    place.run(f"ulimit -n 64; {CHECK} --out out --jobs {jobs}", status=1)
    assert results(place / "out") == expected


@pytest.mark.parametrize("streams", [">&-", "<&- >&- 2>&-", "| true; exit ${PIPESTATUS[0]}"])
def test_closed_streams(place, expected, streams):
    place.run(f"{CHECK} --out out {streams}", status=1)
    assert results(place / "out") == expected


def test_files_that_vanish_or_change_cost_no_other_sample(place, expected):
    unstable = {
        f"images/{number}.jpg": (place / f"set/images/{number}.jpg").read_bytes() for number in range(0, COUNT, 9)
    }
    done = threading.Event()

    def churn():
        chance = random.Random(0)
        while not done.wait(0.0005):
            name, content = chance.choice(list(unstable.items()))
            if chance.random() < 0.3:
                (place / "set" / name).unlink(missing_ok=True)
            else:
                (place / "set" / name).write_bytes(content[: chance.choice([100, None])])

    thread = threading.Thread(target=churn)
    thread.start()
    try:
        for _ in range(5):
            place.run(f"{CHECK} --out out", status=1)
            assert {row["path"] for row in place.read_rows("out/quarantine.jsonl")} <= {*unstable, "images/7.jpg"}
    finally:
        done.set()
        thread.join()
    for name, content in unstable.items():
        (place / "set" / name).write_bytes(content)
    place.run(f"{CHECK} --out out", status=1)
    assert results(place / "out") == expected


@pytest.mark.parametrize("layout", ["folders", "captions", "yolo", "masks"])
def test_fifos_link_loops_and_odd_names(place, layout):
    folder = {"folders": "cat", "captions": "", "yolo": "images/train", "masks": "images"}[layout]
    side = {"captions": ("", "txt"), "yolo": ("labels/train", "txt"), "masks": ("masks", "png")}.get(layout)
    healthy = ["a", "b", "two\nlines", os.fsdecode(b"caf\xe9"), "-rf", "it's", "victim"]
    broken = ["victim.png\nx", os.fsdecode(b"\xff\xfe"), "a.png b", "-f"]
    for name in [*healthy, *broken, "fifo", "loop", "beside-fifo"]:
        place.picture(os.path.join("set", folder, f"{name}.png"))
        if side:
            path = place / "set" / side[0] / f"{name}.{side[1]}"
            path.parent.mkdir(exist_ok=True, parents=True)
            path.write_text("0 0.5 0.5 0.2 0.2\n")
            if layout == "masks":
                place.mask(path, 0)
    for name in broken:
        os.truncate(place / "set" / folder / f"{name}.png", 200)
    place.run(f"cd set/{folder}; rm fifo.png loop.png; mkfifo fifo.png; ln -s loop.png loop.png; ln -s .. up")
    if side:
        place.run(f"cd set/{side[0]}; rm beside-fifo.{side[1]}; mkfifo beside-fifo.{side[1]}")
    if layout == "folders":
        place.picture("set/dog/a.png")
    if layout == "yolo":
        place.write("set/data.yaml", "train: images/train\nval: images/train\nnames: [a]\n")
    place.run("mkfifo set/classes.txt set/README.md set/datavet.yaml")

    place.run("timeout 60 datavet check set --out out", status=1)
    assert json.loads((place / "out/summary.json").read_text())["kept"] >= len(healthy)
    place.run("cd set; xargs -d '\\n' rm -f < ../out/quarantine.txt")
    assert all((place / "set" / folder / f"{name}.png").exists() for name in healthy)
    assert [name for name in broken if (place / "set" / folder / f"{name}.png").exists()] == broken[:1]
    assert_none_is_left(place)
