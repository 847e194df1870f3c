import json

import pytest

CHECK = "datavet check data --changed-since HEAD --num-classes 3"


def reported(place, command=CHECK, status=1):
    place.run(command, status)
    findings = place.read_rows("datavet-out/findings.jsonl")
    return sorted(f"{finding['rule']} {finding.get('path')}" for finding in findings if finding["severity"] != "note")


def touched(place):
    return json.loads((place / "datavet-out/summary.json").read_text())["changes"]["samples"]


@pytest.mark.parametrize("manifest_in_lfs", [False, True])
def test_moved_rows_are_not_touched_and_an_edited_one_is(repository, manifest_in_lfs):
    if manifest_in_lfs:
        repository.run("git lfs track '*.jsonl'; git add --renormalize .; git commit -qm lfs")
    rows = repository.read_rows("data/metadata.jsonl")[::-1]
    repository.write_rows("data/metadata.jsonl", rows)
    assert reported(repository, status=0) == []
    assert (repository / "datavet-out/quarantine.txt").read_text() == "0.jpg\n"
    rows[0]["label"] = 8
    repository.write_rows("data/metadata.jsonl", rows)
    assert reported(repository) == ["label-out-of-range 5.jpg"]
    assert touched(repository) == 1


def test_changed_and_removed_images_count_from_where_the_branch_parted(repository):
    repository.run("git branch other; truncate -s 900 data/1.jpg; rm data/2.jpg; git commit -qam mine")
    repository.run("git checkout -q other; echo >> data/0.jpg; git commit -qam theirs; git checkout -q main")
    assert reported(repository, CHECK.replace("HEAD", "other")) == ["missing-file 2.jpg", "truncated-image 1.jpg"]


def test_a_new_copy_is_reported_on_whichever_file_has_to_go(repository):
    repository.run("""cp data/1.jpg data/00.jpg; echo '{"file_name": "00.jpg", "label": 1}' >> data/metadata.jsonl""")
    assert reported(repository, status=0) == ["duplicate-image 1.jpg"]


@pytest.mark.parametrize("file", ["data/classes.txt", "datavet.yaml"])
def test_a_new_class_list_touches_everything(repository, file):
    repository.write(file, "a\nb\nc\n" if file.endswith("txt") else "classes: [a, b, c]\n")
    assert reported(repository, "datavet check data --changed-since HEAD") == ["label-out-of-range 0.jpg"]
    assert touched(repository) == 6


def test_yolo_label_files(repository):
    for name in "abc":
        repository.picture(f"yolo/images/train/{name}.jpg")
        repository.write(f"yolo/labels/train/{name}.txt", "5 0.5 0.5 0.2 0.2\n")
    repository.write("yolo/data.yaml", "train: images/train\nval: images/train\nnames: [a]\n")
    repository.run("git add -A; git commit -qm yolo; cd yolo/labels/train; echo '0 0.1 0.1 0.1 0.1' >> a.txt; rm b.txt")
    findings = reported(repository, "datavet check yolo --changed-since HEAD")
    assert [finding for finding in findings if "range" in finding] == ["label-out-of-range images/train/a.jpg"]
    assert touched(repository) == 2


def test_coco_annotations_and_categories(repository):
    images = [{"id": n, "file_name": f"{n}.jpg", "width": 160, "height": 120} for n in (1, 2, 3)]
    box = {"category_id": 1, "bbox": [5, 5, 20, 20], "area": 400, "iscrowd": 0}
    boxes = [box | {"id": n, "image_id": n} for n in (1, 2, 3)]
    coco = {"images": images, "annotations": boxes, "categories": [{"id": 1, "name": "a"}]}
    for image in images:
        repository.picture(f"coco/{image['file_name']}")
    repository.write("coco/instances.json", json.dumps(coco))
    repository.run("git add -A; git commit -qm coco")
    boxes[1]["category_id"] = 7
    boxes.reverse()
    for categories, expected in ((coco["categories"], 1), ([{"id": 1, "name": "b"}], 3)):
        repository.write("coco/instances.json", json.dumps(coco | {"categories": categories}))
        repository.run("datavet check coco --changed-since HEAD", status=1)
        assert touched(repository) == expected


def test_a_new_class_folder_touches_everything(repository):
    for name in ("cat/a", "cat/b", "dog/c"):
        repository.picture(f"pets/{name}.jpg")
    repository.run("git add -A; git commit -qm pets")
    for name, expected in (("cat/d", 1), ("bird/e", 5)):
        repository.picture(f"pets/{name}.jpg")
        repository.run("datavet check pets --changed-since HEAD")
        assert touched(repository) == expected


@pytest.mark.parametrize(
    "before, change, expected",
    [
        (
            "mkdir store; mv data/1.jpg store; ln -s ../store/1.jpg data",
            "truncate -s 900 store/1.jpg",
            "truncated-image",
        ),
        ("mv data/1.jpg data/.1; ln -s .1 data/1.jpg", "rm data/.1", "1.jpg"),
        ("", "sed -i 2p data/metadata.jsonl; sed -i '2s/: 1}/: 2}/' data/metadata.jsonl", "listed-twice"),
        ("cp data/1.jpg data/4.jpg", """sed -i '2s/: 1}/: 2}/' data/metadata.jsonl""", "conflicting-labels"),
        ("echo 'set: {label-out-of-range: off}' > datavet.yaml", "rm datavet.yaml", "label-out-of-range"),
        ("cd data; rm *.jsonl; for f in *.jpg; do echo a > $f.txt; done; cd ..", "rm data/2.jpg.txt", "missing-text"),
        (
            "cd data; mkdir train test; cp * train 2>&- || mv *.* test; cd ..",
            "rm data/test/metadata.jsonl",
            "split-manifests",
        ),
    ],
)
def test_what_a_change_breaks_elsewhere_is_reported(repository, before, change, expected):
    repository.run(f"{before}\ngit add -A; git commit -q --allow-empty -m before; {change}")
    # Captions have no classes, so a class count would be refused.
    check = CHECK.removesuffix(" --num-classes 3") if expected == "missing-text" else CHECK
    assert expected in " ".join(reported(repository, f"{check} --fail-on warning"))


def test_a_yolo_list_of_any_name(repository):
    for name, label in (("a", 0), ("b", 5)):
        repository.picture(f"yolo/images/{name}.jpg")
        repository.write(f"yolo/labels/{name}.txt", f"{label} 0.5 0.5 0.2 0.2\n")
    repository.write("yolo/lists/v1/some.txt", "./../../images/a.jpg\n")
    repository.write("yolo/data.yaml", "train: lists/v1/some.txt\nval: lists/v1/some.txt\nnames: [a]\n")
    repository.run("git add -A; git commit -qm yolo; echo ./../../images/b.jpg >> yolo/lists/v1/some.txt")
    assert "label-out-of-range images/b.jpg" in reported(repository, "datavet check yolo --changed-since HEAD")


def test_data_that_git_ignores_is_not_passed_unseen(repository):
    repository.run("git rm -rq --cached data; echo data >> .gitignore; git commit -qam ignore")
    assert reported(repository) == ["label-out-of-range 0.jpg"]


@pytest.mark.parametrize("more", ["'*.jpg'", "'*.jsonl'"])
def test_a_checkout_without_lfs_objects_gets_one_message(repository, more):
    repository.run(f"git lfs track {more}; echo >> data/1.jpg; git add --renormalize .; git commit -qm second")
    repository.run("GIT_LFS_SKIP_SMUDGE=1 git clone -q . home/clone")
    for flags in ("", "--changed-since HEAD~1"):
        done = repository.run(f"datavet check home/clone/data {flags}", status=2)
        assert done.stdout == ""
        assert len(done.stderr.splitlines()) == 1
        assert "git lfs pull" in done.stderr


def test_an_unknown_commit_or_no_repository_is_refused(repository):
    assert "fetch-depth" in repository.run("datavet check data --changed-since=--output=x", status=2).stderr
    assert "not a git repository" in repository.run(f"rm -rf .git; {CHECK}", status=2).stderr
