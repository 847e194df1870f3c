"""What the cases cannot show of Parquet and Arrow files: random damage, image repairs, and when Arrow is loaded."""

import json
import random
import subprocess

import pytest
from PIL import Image


def write_table(place, name):
    for number in range(6):
        place.picture(f"set/{number}.jpg", size=(32, 32))
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(place / "set/3.jpg").save(place / "set/3.jpg", exif=exif)
    rows = [{"image": {"bytes": f"@{n}.jpg", "path": None}, "label": n % 2, "tags": ["a", "b"]} for n in range(6)]
    place.write_rows(f"set/{name}.rows", rows)
    features = {"image": {"_type": "Image"}, "label": {"_type": "ClassLabel", "names": ["a", "b"]}}
    place.write("set/features.json", json.dumps(features))
    originals = [(place / f"set/{number}.jpg").read_bytes() for number in range(6)]
    place.run(f"cd set; {place.project}/build/tests/make-tables")
    return originals


@pytest.mark.parametrize("name", ["train.parquet", "train.arrow"])
def test_random_damage_is_a_verdict_and_never_a_crash(place, name):
    write_table(place, name)
    whole = (place / f"set/{name}").read_bytes()
    rng = random.Random(name)
    refused = 0
    for trial in range(120):
        content = bytearray(whole[: rng.randrange(len(whole))] if trial % 10 == 0 else whole)
        for _ in range(rng.choice([1, 4, 20]) if content else 0):
            content[rng.randrange(len(content))] = rng.choice([0, 127, 255, rng.randrange(256)])
        (place / f"set/{name}").write_bytes(content)
        command = ["datavet", "check", f"set/{name}", "--fast"]
        done = subprocess.run(command, cwd=place.root, env=place.environment, capture_output=True, timeout=60)
        assert done.returncode in (0, 1) or name.encode() in done.stderr, (trial, done.returncode, done.stderr)
        assert done.returncode in (0, 1, 2), trial
        refused += b"table-damaged" in done.stdout
    assert refused >= 12


def test_fix_rewrites_only_the_images_that_it_repairs(place):
    originals = write_table(place, "train.arrow")
    assert "rotated-image" in place.run("datavet check set").stdout
    assert "rotated-image" not in place.run("datavet fix set --to copy --repair bake-rotation").stdout
    fixed = (place / "copy/train.arrow").read_bytes()
    assert [image in fixed for image in originals] == [True, True, True, False, True, True]
    assert json.loads(place.run("datavet check copy --format json").stdout)["kept"] == 6


def test_only_a_run_that_needs_arrow_loads_it(place):
    write_table(place, "train.parquet")
    place.picture("plain/a.jpg")
    assert "libarrow" not in place.run("LD_DEBUG=files datavet check plain").stderr
    loaded = place.run("LD_DEBUG=files datavet check set").stderr
    assert "libparquet" in loaded
    assert "datavet-s3" not in loaded


def test_a_row_is_named_once_and_by_its_index_in_the_split(place):
    for number in range(6):
        place.picture(f"set/data/{number}.jpg", size=(32, 32))
    place.write("set/data/4.jpg", "<html></html>")
    for shard in range(2):
        rows = [{"image": {"bytes": f"@{3 * shard + n}.jpg", "path": None}, "label": n % 2} for n in range(3)]
        place.write_rows(f"set/data/train-0000{shard}-of-00002.parquet.rows", rows)
    place.write("set/data/features.json", json.dumps({"image": {"_type": "Image"}}))
    place.run(f"cd set/data; {place.project}/build/tests/make-tables")
    assert "data/train-00001-of-00002.parquet:2 (ds[4]): the file" in place.run("datavet check set", status=1).stdout
