"""`--changed-since` reports on what an edit to annotations touches, in each of their layouts."""

import json

import pytest
from test_changes import reported, touched

CHECK = "datavet check set --changed-since HEAD"
ONE_IMAGE, TWO_IMAGES = "<image>What is it?", "<image><image>What are they?"
CORNERS = {"xmin": 4, "ymin": 5, "xmax": 30, "ymax": 31}


def write_voc(place, labels):
    box = "".join(f"<{name}>{number}</{name}>" for name, number in CORNERS.items())
    for name, label in labels.items():
        place.picture(f"set/JPEGImages/{name}.jpg")
        size = "<size><width>160</width><height>120</height></size>"
        thing = f"<object><name>{label}</name><difficult>0</difficult><bndbox>{box}</bndbox></object>"
        place.write(f"set/Annotations/{name}.xml", f"<annotation>{size}{thing}</annotation>")


def write_labelme(place, labels):
    for name, label in labels.items():
        place.picture(f"set/{name}.jpg")
        shape = {"label": label, "shape_type": "rectangle", "points": [[4, 5], [30, 31]]}
        image = {"imagePath": f"{name}.jpg", "imageData": None, "imageWidth": 160, "imageHeight": 120}
        place.write(f"set/{name}.json", json.dumps(image | {"shapes": [shape]}))


def write_cvat(place, labels, classes=("cat", "dog")):
    declared = "".join(f"<label><name>{name}</name></label>" for name in classes)
    lines = ["<annotations>", f"<meta><job><labels>{declared}</labels></job></meta>"]
    for number, (name, label) in enumerate(labels.items()):
        place.picture(f"set/images/{name}.jpg")
        box = f'<box label="{label}" xtl="4" ytl="5" xbr="30" ybr="31"/>'
        lines.append(f'<image id="{number}" name="{name}.jpg" width="160" height="120">{box}</image>')
    place.write("set/annotations.xml", "\n".join([*lines, "</annotations>"]))


def write_box_table(place, labels):
    """Each image has two rows, and its second one comes after those of the other images."""
    for name in labels:
        place.picture(f"set/images/{name}.jpg")
    first = [f"{name}.jpg,cat,1,2,20,21" for name in labels]
    second = [f"{name}.jpg,{label},4,5,30,31" for name, label in labels.items()]
    place.write("set/boxes.csv", "\n".join(["filename,class,xmin,ymin,xmax,ymax", *first, *second, ""]))


def write_box_array(place, labels):
    for name in labels:
        place.picture(f"set/images/{name}.jpg")
    first = [{"filename": f"{name}.jpg", "class": "cat"} | CORNERS | {"xmin": 20} for name in labels]
    second = [{"filename": f"{name}.jpg", "class": label} | CORNERS for name, label in labels.items()]
    place.write("set/boxes.json", json.dumps(first + second, indent=1))


def write_list(place, labels):
    for name in labels:
        place.picture(f"set/images/{name}.jpg")
    place.write("set/train.txt", "".join(f"images/{name}.jpg {label}\n" for name, label in labels.items()))


def commit(place):
    place.run("git add -A; git commit -qm annotations")


def with_unknown_class(place, flags=""):
    findings = reported(place, f"{CHECK} {flags}")
    return [finding[-5:] for finding in findings if finding.startswith("unknown-class")]


@pytest.mark.parametrize("write", [write_voc, write_labelme, write_cvat, write_box_table, write_box_array, write_list])
def test_a_new_fault_is_reported_and_an_old_one_is_not(repository, write):
    repository.write("classes.txt", "cat\ndog\n")
    write(repository, {"a": "bird", "b": "cat", "c": "dog"})
    commit(repository)
    write(repository, {"a": "bird", "b": "bird", "c": "dog"})
    assert with_unknown_class(repository, "--classes classes.txt") == ["b.jpg"]
    assert touched(repository) == 1


def test_a_class_that_cvat_no_longer_declares(repository):
    labels = {"a": "cat", "b": "dog"}
    write_cvat(repository, labels)
    commit(repository)
    write_cvat(repository, labels, classes=["cat"])
    assert with_unknown_class(repository) == ["b.jpg"]


def test_an_id_that_joins_a_voc_list(repository):
    repository.write("classes.txt", "cat\ndog\n")
    write_voc(repository, {"a": "cat", "b": "bird"})
    repository.write("set/ImageSets/Main/train.txt", "a\n")
    commit(repository)
    repository.write("set/ImageSets/Main/train.txt", "a\nb\n")
    assert with_unknown_class(repository, "--classes classes.txt") == ["b.jpg"]


def test_a_partner_that_is_removed(repository):
    for name in "abc":
        repository.picture(f"set/source/{name}.jpg")
        repository.picture(f"set/target/{name}.jpg")
    commit(repository)
    repository.run("rm set/target/b.jpg")
    (finding,) = reported(repository, CHECK)
    assert finding.endswith("source/b.jpg")


def write_conversations(place, questions, indent):
    """Each image has a row with its question, and the image `b` is listed twice in its row."""
    rows = []
    for name, question in questions.items():
        place.picture(f"set/{name}.jpg")
        turns = [{"role": "user", "content": question}, {"role": "assistant", "content": "Noise."}]
        rows.append({"messages": turns, "images": [f"{name}.jpg"] * (2 if name == "b" else 1)})
    place.write("set/rows.json", json.dumps(rows, indent=indent))


@pytest.mark.parametrize("indent", [None, 1])
def test_one_edited_row_of_an_array(repository, indent):
    write_conversations(repository, {"a": TWO_IMAGES, "b": TWO_IMAGES, "c": ONE_IMAGE}, indent)
    commit(repository)
    write_conversations(repository, {"a": TWO_IMAGES, "b": ONE_IMAGE, "c": ONE_IMAGE}, indent)
    assert [finding[-5:] for finding in reported(repository, CHECK)] == ["b.jpg"]
    assert touched(repository) == 1


def test_rows_that_swap_lines_are_touched(repository):
    write_conversations(repository, {"a": ONE_IMAGE, "b": TWO_IMAGES, "c": ONE_IMAGE}, indent=1)
    commit(repository)
    write_conversations(repository, {"a": TWO_IMAGES, "b": ONE_IMAGE, "c": ONE_IMAGE}, indent=1)
    assert sorted(finding[-5:] for finding in reported(repository, CHECK)) == ["a.jpg", "b.jpg"]
