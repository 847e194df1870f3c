"""`datavet diff` says what differs between two versions, in one layout or in two."""

import json
import tarfile

import pytest
from test_changed_annotations import write_box_table, write_cvat, write_labelme, write_list, write_voc

EVENTS = ["added", "removed", "relabelled", "moved", "renamed", "edited"]


def diff(place, operands="old new"):
    return json.loads(place.run(f"datavet diff {operands} --format json").stdout)


def events(changes):
    return {event: changes[event] for event in EVENTS if changes[event]}


def write_pets(place, root, count=4):
    for split in ("train", "val"):
        for name in ("cat", "dog"):
            for number in range(count):
                place.picture(f"{root}/{split}/{name}/{number}.png", seed=f"{split}{name}{number}")


def write_yolo(place, root, rows, names="[cat, dog]"):
    for name, text in rows.items():
        place.picture(f"{root}/images/train/{name}.jpg", seed=name)
        place.write(f"{root}/labels/train/{name}.txt", text)
    place.write(f"{root}/data.yaml", f"train: images/train\nval: images/train\nnames: {names}\n")


def write_coco(place, root, objects):
    images, annotations = [], []
    for number, (name, shapes) in enumerate(objects.items(), 1):
        place.picture(f"{root}/{name}.jpg", seed=name)
        images.append({"id": number, "file_name": f"{name}.jpg", "width": 160, "height": 120})
        for shape in shapes:
            annotations.append({"id": len(annotations) + 1, "image_id": number, "area": 1, "iscrowd": 0} | shape)
    categories = [{"id": 1, "name": "cat"}, {"id": 5, "name": "dog"}]
    place.write(
        f"{root}/instances.json", json.dumps({"images": images, "annotations": annotations, "categories": categories})
    )


@pytest.fixture
def pets(place):
    write_pets(place, "old")
    place.run("""cp -r old new; cd new
        mv train/cat/0.png train/dog/was-cat.png; mv val/dog/0.png train/dog/was-val.png
        mv train/cat/1.png train/cat/one.png; rm train/dog/1.png train/dog/2.png""")
    place.picture("new/train/cat/2.png", seed="edited")
    place.picture("new/val/cat/more.png")
    return place


def test_each_event_is_counted_for_the_dataset_its_splits_and_its_classes(pets):
    changes = diff(pets)
    assert events(changes) == {"added": 1, "removed": 2, "relabelled": 1, "moved": 1, "renamed": 1, "edited": 1}
    assert changes["labels"] == [{"from": "cat", "to": "dog", "count": 1}]
    assert changes["splits"]["validation"]["classes"] == {
        "cat": {"before": 4, "after": 5},
        "dog": {"before": 4, "after": 3},
    }
    rows = pets.read_rows("datavet-out/diff/diff.jsonl")
    (renamed,) = (row for row in rows if row["events"] == ["renamed"])
    assert (renamed["before"]["path"], renamed["after"]["path"]) == ("train/cat/1.png", "train/cat/one.png")
    assert "1 moved from validation" in pets.run("datavet diff old new").stdout
    assert (
        "| validation |  | 8 | 8 | 1 added, 1 moved to train |"
        in pets.run("datavet diff old new --format markdown").stdout
    )


def test_results_and_revisions_stand_for_their_datasets(pets):
    expected = diff(pets)
    pets.run("datavet check old --out before; datavet check new --out after; rm before/.datavet-files")
    pets.run("sort -r before/samples.jsonl | sed 's/$/\\r/' > sorted; mv sorted before/samples.jsonl")
    pets.run("git init -q; mv old data; git add data; git -c user.name=a -c user.email=a@example.com commit -qm a")
    pets.run("rm -r data; cp -r new data")
    for operands in ("before new", "before/samples.jsonl after", "HEAD data"):
        changes = diff(pets, operands)
        assert (events(changes), changes["splits"]) == (events(expected), expected["splits"])


def test_the_report_shows_both_versions(pets, open_report):
    pets.run("git init -q; mv old data; git add data; git -c user.name=a -c user.email=a@example.com commit -qm a")
    pets.run("rm -r data; cp -r new data; cp new/val/cat/1.png 'data/train/cat/<img src=x onerror=alert(1)>.png'")
    for command in ("diff HEAD data --out datavet-out", "check data --changed-since HEAD"):
        pets.run(f"datavet {command}")
        page = open_report()
        sources = page.locator(".change", has_text="edited").locator("img").evaluate_all("all => all.map(i => i.src)")
        assert len(set(sources)) == 2
        assert page.locator(".change", has_text="relabelled").locator(".differs").all_inner_texts() == ["cat", "dog"]
        assert page.locator(".change", has_text="removed").locator("img").count() == 2
        assert page.locator(".change", has_text="onerror").count() == 1


def test_the_order_and_spelling_of_rows_do_not_count(place):
    for root in ("old", "new"):
        for name in "abc":
            place.picture(f"{root}/{name}.jpg", seed=name)
    place.write("old/metadata.csv", "file_name,label\na.jpg,0\nb.jpg,1\nc.jpg,1\n")
    rows = [
        {"label": 1.0, "file_name": "./c.jpg"},
        {"label": 0, "file_name": "a.jpg"},
        {"label": 1, "file_name": "b.jpg"},
    ]
    place.write_rows("new/metadata.jsonl", rows)
    assert events(diff(place)) == {}


def test_one_of_several_captions_of_an_image(place):
    for root, last in (("old", "A bird."), ("new", "A plane.")):
        place.picture(f"{root}/a.jpg", seed="a")
        texts = ["A cat.", "A dog.", last][:: 1 if root == "old" else -1]
        place.write_rows(f"{root}/metadata.jsonl", [{"file_name": "a.jpg", "text": text} for text in texts])
    assert events(diff(place)) == {"relabelled": 1}


@pytest.mark.parametrize("write", [write_voc, write_labelme, write_cvat, write_box_table, write_list])
def test_a_new_class_in_each_layout(place, write):
    write(place, {"a": "cat", "b": "cat", "c": "dog"})
    place.run("mv set old")
    write(place, {"c": "dog", "b": "dog", "a": "cat"})
    changes = diff(place, "old set")
    assert events(changes) == {"relabelled": 1}
    assert changes["labels"] == [{"from": "cat", "to": "dog", "count": 1}]


def test_boxes(place):
    first, second = "0 0.5 0.5 0.2 0.2\n", "1 0.2 0.2 0.1 0.1\n"
    write_yolo(place, "old", dict.fromkeys("abcde", first + second))
    rows = {"a": "1 0.20 0.2 0.1 0.1\r\n0  0.5 0.5 0.2 0.2", "b": first, "c": first + second + "0 0.8 0.8 0.1 0.1\n"}
    write_yolo(place, "new", rows | {"d": "0 0.52 0.5 0.2 0.2\n" + second, "e": "1" + first[1:] + second})
    changes = diff(place)
    assert events(changes) == {"relabelled": 4}
    assert changes["boxes"] == {"before": 10, "after": 10, "added": 1, "removed": 1, "moved": 1, "relabelled": 1}


def test_classes_that_swap_with_their_labels_are_only_renumbered(place):
    write_yolo(place, "old", {"a": "0 0.5 0.5 0.2 0.2\n"})
    write_yolo(place, "new", {"a": "1 0.5 0.5 0.2 0.2\n"}, names="[dog, cat, bird]")
    changes = diff(place)
    assert events(changes) == {}
    assert (changes["classes"]["added"], changes["classes"]["renumbered"]) == (["bird"], ["cat", "dog"])


@pytest.mark.parametrize(
    ("row", "expected"), [("1 0.3 0.5 0.201 0.5\n", {}), ("1 0.5 0.3 0.5 0.2\n", {"relabelled": 1})]
)
def test_a_conversion_from_coco_to_yolo(place, row, expected):
    write_coco(
        place,
        "old",
        {"a": [{"category_id": 5, "bbox": [32, 30, 32, 60]}], "b": [{"category_id": 1, "bbox": [0, 0, 80, 60]}]},
    )
    write_yolo(place, "new", {"a": row, "b": "0 0.25 0.25 0.5 0.5\n"})
    changes = diff(place)
    assert events(changes) == expected | {"renamed": 2 - len(expected)}
    assert changes["classes"]["renumbered"] == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([[10, 10, 50, 10, 50, 50, 30, 20, 10, 50]], [[10, 10, 50, 10, 50, 50, 30, 40, 10, 50]]),
        ({"size": [120, 160], "counts": [100, 50, 19050]}, {"size": [120, 160], "counts": [100, 60, 19040]}),
    ],
)
def test_a_shape_that_changes_inside_its_box(place, before, after):
    for root, shape in (("old", before), ("new", after)):
        write_coco(place, root, {"a": [{"category_id": 1, "bbox": [10, 10, 40, 40], "segmentation": shape}]})
    assert events(diff(place)) == {"relabelled": 1}


def test_a_mask(place):
    for root, value in (("old", 1), ("new", 2)):
        for name in "ab":
            place.picture(f"{root}/images/{name}.jpg", seed=name)
            place.mask(f"{root}/masks/{name}.png", value if name == "a" else 1)
    assert events(diff(place)) == {"relabelled": 1}


def test_class_folders_and_shards_that_number_their_classes(place):
    write_pets(place, "old")
    (place / "new").mkdir()
    for split in ("train", "val"):
        with tarfile.open(place / f"new/{split}-0.tar", "w") as shard:
            for key, image in enumerate(sorted((place / "old" / split).glob("*/*.png"))):
                place.write("label", "1" if image.parent.name == "dog" or (split, key) == ("val", 0) else "0")
                shard.add(image, f"{key}.png")
                shard.add(place / "label", f"{key}.cls")
    changes = diff(place)
    assert events(changes) == {"relabelled": 1}
    assert (changes["labels"], changes["classes"]["added"]) == ([{"from": "cat", "to": "dog", "count": 1}], [])


def test_findings_that_are_new_and_cured(place):
    write_pets(place, "old")
    place.run("truncate -s 900 old/train/cat/0.png; cp -r old new; : > old/train/cat/1.png")
    place.run("truncate -s 900 new/train/cat/2.png")
    assert diff(place)["findings"]["rules"] == {
        "empty-file": {"new": 0, "cured": 1, "as_before": 0},
        "truncated-image": {"new": 1, "cured": 0, "as_before": 1},
    }


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("rm samples.jsonl", "has no samples.jsonl"),
        ("rm summary.json", "has no summary.json"),
        ("sed -i 1d samples.jsonl", "has 15 samples, and summary.json says 16"),
        ("truncate -s -9 samples.jsonl", "has been changed"),
        ("sed -i 1s/cat/dog/g samples.jsonl", "has been changed"),
        ("sed -i '2s/.*/<html>/' samples.jsonl", "line 2 of samples.jsonl is no sample"),
        ("truncate -s 300 summary.json", "summary.json is not valid JSON"),
        ("sed -i '/samples_file/s/version\": 1/version\": 2/' summary.json", "has format version 2"),
        ("sed -i /samples_file/d summary.json", "earlier releases"),
    ],
)
def test_old_or_damaged_results_are_refused(pets, damage, message):
    pets.run(f"datavet check old --out before; cd before; {damage}")
    assert message in pets.run("datavet diff before new", status=2).stderr


def test_nothing_that_is_compared_is_written_to(pets):
    pets.run("datavet check old --out before; cp -r before copy")
    assert "holds the results" in pets.run("datavet diff before new --out before", status=2).stderr
    assert "overlap" in pets.run("datavet diff old new --out old/out", status=2).stderr
    assert "does not exist" in pets.run("datavet diff olf new", status=2).stderr
    pets.run("diff -r before copy; cd old; datavet diff . ../new; test ! -e datavet-out")


def test_labels_from_outside_the_dataset_are_not_shown(place):
    write_yolo(place, "old", {"a": "0 0.5 0.5 0.2 0.2\n"})
    place.run("cp -r old new; mv new/labels/train/a.txt secret.txt; ln -s $PWD/secret.txt new/labels/train/a.txt")
    assert "--allow-outside" in place.run("datavet diff old new", status=2).stderr
    place.run("datavet check new --out after")
    assert "boxes" not in (place / "after/samples.jsonl").read_text()
    assert "hold no labels" in place.run("datavet diff old after", status=2).stderr
