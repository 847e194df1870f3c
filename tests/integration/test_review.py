"""From `check --semantic` through decisions in a real browser to `fix --decisions`, in each kind of layout."""

import json
import random

import pytest
from PIL import Image, ImageDraw, ImageOps

COLOURS = {"red": (255, 0, 0), "blue": (0, 0, 255)}
NAMES = list(COLOURS)
CHECK = "datavet check set --semantic --embedding-model model"
# The first four images are blue, and are labelled red.
WRONG = 4


def samples():
    """Each is a name, a picture and the index of its label."""
    for number in range(64):
        noise = Image.frombytes("RGB", (32, 32), random.Random(number).randbytes(32 * 32 * 3))
        truth = 1 if number < WRONG else number % 2
        picture = Image.blend(noise, Image.new("RGB", (32, 32), COLOURS[NAMES[truth]]), 0.5)
        yield f"{number:02}.png", picture, 0 if number < WRONG else truth


def save(place, name, picture):
    (place / name).parent.mkdir(parents=True, exist_ok=True)
    picture.save(place / name)


def write_folders(place):
    for name, picture, label in samples():
        save(place, f"set/{NAMES[label]}/{name}", picture)
    return lambda: {path.name: path.parent.name for path in (place / "set").glob("*/*.png")}


def write_manifest(place):
    for name, picture, _ in samples():
        save(place, f"set/{name}", picture)
    place.write_rows("set/metadata.jsonl", [{"file_name": name, "label": NAMES[label]} for name, _, label in samples()])
    return lambda: {row["file_name"]: row["label"] for row in place.read_rows("set/metadata.jsonl")}


def write_yolo(place):
    for name, picture, label in samples():
        save(place, f"set/images/train/{name}", picture)
        place.write(f"set/labels/train/{name[:2]}.txt", f"{label} 0.5 0.5 0.75 0.75\n")
    place.write("set/data.yaml", "train: images/train\nval: images/train\nnames: [red, blue]\n")

    def read():
        texts = {f"{path.stem}.png": path.read_text() for path in (place / "set/labels/train").iterdir()}
        return {name: NAMES[int(text[0])] for name, text in texts.items() if text.strip()}

    return read


def write_coco(place):
    images, boxes = [], []
    for number, (name, picture, label) in enumerate(samples(), 1):
        save(place, f"set/{name}", picture)
        images.append({"id": number, "file_name": name, "width": 32, "height": 32})
        box = {"bbox": [2, 2, 24, 24], "area": 576, "iscrowd": 0}
        boxes.append({"id": number, "image_id": number, "category_id": label + 1} | box)
    categories = [{"id": 1, "name": "red"}, {"id": 2, "name": "blue"}]
    place.write("set/coco.json", json.dumps({"images": images, "annotations": boxes, "categories": categories}))

    def read():
        kept = json.loads((place / "set/coco.json").read_text())["annotations"]
        return {f"{box['image_id'] - 1:02}.png": NAMES[box["category_id"] - 1] for box in kept}

    return read


def write_tar(place):
    for name, picture, label in samples():
        save(place, f"members/{name}", picture)
        place.write(f"members/{name[:2]}.cls", str(label))
    place.write("set/classes.txt", "red\nblue\n")
    place.run("cd members; tar cf ../set/shard.tar *")

    def read():
        place.run("rm members/*; tar xf set/shard.tar -C members")
        return {f"{path.stem}.png": NAMES[int(path.read_text())] for path in (place / "members").glob("*.cls")}

    return read


@pytest.fixture(autouse=True)
def model(place):
    place.run(f"{place.project}/build/libexec/datavet/tiny-model model")


def suspects_of(place):
    findings = place.read_rows("datavet-out/findings.jsonl")
    return sorted(finding["path"][-6:] for finding in findings if finding["rule"] == "likely-wrong-label")


def save_decisions(place, page):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(place / "decisions.json")


@pytest.mark.parametrize("write", [write_folders, write_manifest, write_yolo, write_coco, write_tar])
def test_the_whole_round(write, place, open_report):
    labels = write(place)
    before = labels()
    place.run(CHECK)
    assert suspects_of(place) == ["00.png", "01.png", "02.png", "03.png"]

    page = open_report()
    cards = page.locator(".suspect")
    assert cards.first.locator("> .frame img").count() == 1
    # To the model these pictures are nearly the same, and a suspect must have its neighbours even then.
    assert [card.locator(".neighbours img").count() for card in cards.all()] == [3, 3, 3, 3]
    names = [text[-6:] for text in cards.locator(".place").all_inner_texts()]
    cards.nth(0).get_by_role("button", name="Keep").click()
    cards.nth(1).focus()
    page.keyboard.press("d")
    page.keyboard.press("r")
    cards.nth(3).hover()
    cards.nth(3).locator("select").select_option("blue")
    assert "1 to keep, 1 to drop, 2 to relabel" in page.inner_text("#decisions")
    save_decisions(place, page)

    place.run("datavet fix set --in-place --decisions decisions.json")
    wanted = {name: label for name, label in before.items() if name != names[1]}
    assert labels() == wanted | {names[2]: "blue", names[3]: "blue"}
    place.run(f"{CHECK} --decisions decisions.json")
    assert suspects_of(place) == []
    assert json.loads((place / "datavet-out/summary.json").read_text())["semantic"]["computed"] == 0
    place.run(CHECK)
    assert suspects_of(place) == [names[0]]
    place.run("datavet undo set")
    assert labels() == before


def test_a_decision_about_a_changed_image_is_refused(place, open_report):
    labels = write_folders(place)
    place.run(CHECK)
    page = open_report()
    for card in page.locator(".suspect").all():
        card.get_by_role("button", name="Drop").click()
    save_decisions(place, page)
    place.picture("set/red/02.png")
    before = labels()
    done = place.run("datavet fix set --in-place --decisions decisions.json", status=2)
    assert "'red/02.png' (the image has changed" in done.stderr
    assert labels() == before


def test_a_new_label_replaces_no_file_of_the_same_name(place):
    write_folders(place)
    place.picture("set/blue/00.png")
    contents = sorted(path.read_bytes() for path in (place / "set").glob("*/*"))
    place.write(
        "decisions.json", json.dumps({"decisions": [{"action": "relabel", "path": "red/00.png", "label": "blue"}]})
    )
    place.run("datavet fix set --to fixed --decisions decisions.json")
    assert sorted(path.read_bytes() for path in (place / "fixed").glob("*/*")) == contents
    assert (place / "fixed/blue/00-2.png").read_bytes() == (place / "set/red/00.png").read_bytes()


def scene(seed):
    rng = random.Random(seed)
    picture = Image.new("RGB", (320, 240), "grey")
    for _ in range(250):
        x, y, size = rng.randrange(-20, 320), rng.randrange(-20, 240), rng.randint(10, 50)
        ImageDraw.Draw(picture).ellipse((x, y, x + size, y + size), tuple(rng.choices(range(256), k=3)))
    return picture


def test_disguised_copies_are_found_and_settled(place, open_report):
    save(place, "set/train/0.jpg", scene(0))
    save(place, "set/train/1.jpg", scene(1))
    save(place, "set/val/turned.jpg", ImageOps.mirror(scene(0)).rotate(90, expand=True))
    save(place, "set/val/cropped.jpg", scene(1).crop((60, 10, 300, 190)).resize((224, 224)))

    def groups():
        return sorted(sorted(group["paths"]) for group in place.read_rows("datavet-out/duplicates.jsonl"))

    assert "mirrored or turned copy" in place.run("datavet check set").stdout
    assert groups() == [["train/0.jpg", "val/turned.jpg"]]
    assert "cropped or marked" in place.run(f"{CHECK} --verbose").stdout
    hints = {
        finding["path"]: finding["hint"]
        for finding in place.read_rows("datavet-out/findings.jsonl")
        if "other" in finding
    }
    assert "fix --semantic --repair drop-duplicates" in hints["train/1.jpg"]
    assert "--semantic" not in hints["train/0.jpg"]
    place.run(CHECK.replace("check", "fix") + " --repair drop-duplicates --force --to fixed --out fix-out")
    assert not (place / "fixed/train/1.jpg").exists()
    assert groups() == [["train/0.jpg", "val/turned.jpg"], ["train/1.jpg", "val/cropped.jpg"]]

    page = open_report()
    page.locator("#duplicates figure", has_text="train/0.jpg").get_by_role("button", name="Keep").click()
    page.locator("#duplicates figure", has_text="val/cropped.jpg").get_by_role("button", name="Drop").click()
    save_decisions(place, page)
    place.run("datavet fix set --in-place --decisions decisions.json")
    assert sorted(path.name for path in (place / "set").glob("*/*")) == ["0.jpg", "1.jpg", "turned.jpg"]
    assert "split-leak" not in place.run(f"{CHECK} --decisions decisions.json").stdout


def test_suggestions_are_accepted_in_bulk_without_overruling_a_decision(place, open_report):
    labels = write_folders(place)
    place.run(CHECK)
    page = open_report()
    assert page.locator(".suspect .score").count() == WRONG
    assert page.locator("#rule-likely-wrong-label figure").count() == 0
    kept = page.locator(".suspect .place").first.inner_text()[-6:]
    page.locator(".suspect").first.get_by_role("button", name="Keep").click()
    page.get_by_role("button", name="Accept all 4 suggestions").click()
    save_decisions(place, page)
    place.run("datavet fix set --in-place --decisions decisions.json")
    assert [name for name in ("00.png", "01.png", "02.png", "03.png") if labels()[name] == "red"] == [kept]


def test_embeddings_do_not_depend_on_the_number_of_threads(place):
    for number in range(1500):
        place.picture(f"set/{number % 2}/{number}.jpg", size=(32, 32))
    embeddings = set()
    for jobs in (1, 8, 8, 8, 8):
        place.run(f"{CHECK} --no-cache --jobs {jobs} --shard 0/1 --out shard")
        embeddings.add((place / "shard/embeddings.bin").read_bytes())
    assert len(embeddings) == 1
