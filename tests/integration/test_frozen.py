"""Under `--changed-since`, the rules about the change itself, and the table that a reviewer sees."""

import json

import pytest
from test_diff import events, write_pets, write_yolo

CHECK = "datavet check pets --changed-since HEAD"


@pytest.fixture
def pets(repository):
    write_pets(repository, "pets", count=6)
    repository.run("git lfs track '*.png'; git add -A; git commit -qm pets")
    return repository


def summary_of(place, command=CHECK, status=0):
    return json.loads(place.run(f"{command} --format json", status).stdout)


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ("rm val/cat/0.png", ["evaluation-split-changed"]),
        ("mv train/cat/0.png val/cat/x.png", ["evaluation-split-changed"]),
        ("mv val/cat/0.png val/dog/x.png", ["evaluation-split-changed"]),
        ("mv val/cat/0.png val/cat/x.png", []),
        ("mv train/cat/0.png train/dog/x.png", []),
        ("rm train/cat/[0-2].png train/dog/[01].png", ["large-removal"]),
        ("rm train/*/[01].png", []),
    ],
)
def test_warnings(pets, change, rules):
    pets.run(f"cd pets; {change}")
    assert list(summary_of(pets)["findings"]) == rules


@pytest.mark.parametrize(("names", "rules"), [("[dog, cat]", ["classes-renumbered"]), ("[cat, dog, eel]", [])])
@pytest.mark.parametrize("file", ["data.yaml", "datavet.yaml"])
def test_a_class_that_changes_its_index(repository, file, names, rules):
    write_yolo(repository, "pets", {"a": "0 0.5 0.5 0.2 0.2\n", "b": "1 0.5 0.5 0.2 0.2\n"})
    if file == "datavet.yaml":
        repository.run("rm pets/data.yaml; echo 'classes: [cat, dog]' > pets/datavet.yaml")
    repository.run(f"git add -A; git commit -qm yolo; sed -i 's/.cat, dog./{names}/' pets/{file}")
    assert [rule for rule in summary_of(repository)["findings"] if "renumbered" in rule] == rules


def test_emptied_label_files_are_a_large_removal(repository):
    write_yolo(repository, "pets", dict.fromkeys("abcdefgh", "0 0.5 0.5 0.2 0.2\n"))
    repository.run("git add -A; git commit -qm yolo; truncate -s 0 pets/labels/train/[a-f].txt")
    assert "6 of 8 boxes are gone" in repository.run(f"{CHECK} --fail-on warning", status=1).stdout


def test_a_frozen_split(pets):
    pets.run(f"rm pets/train/cat/0.png; {CHECK} --frozen val; mv pets/val/cat/0.png pets/val/cat/x.png")
    summary = summary_of(pets, f"{CHECK} --frozen val --max-quarantined 50%", status=1)
    assert (list(summary["findings"]), summary["clean_is_fit"]) == (["frozen-split-changed"], True)
    assert "it has 'train' and 'validation'" in pets.run(f"{CHECK} --frozen test", status=2).stderr
    assert "--changed-since" in pets.run("datavet check pets --frozen val", status=2).stderr


def test_a_change_cannot_thaw_the_split_that_it_changes(pets):
    pets.run("echo 'frozen: [val]' > datavet.yaml; git add -A; git commit -qm freeze")
    pets.run(f"datavet check pets; rm datavet.yaml; {CHECK}; rm pets/val/cat/0.png")
    assert "frozen-split-changed" in summary_of(pets, status=1)["findings"]


def test_a_frozen_split_that_cannot_be_compared(pets):
    pets.run("echo 'layout: nonsense' > datavet.yaml; git add -A; git commit -qm broken; : > datavet.yaml")
    assert summary_of(pets)["changes"]["all"]
    assert "cannot be compared" in pets.run(f"{CHECK} --frozen val", status=1).stdout


def test_only_the_touched_lfs_objects_are_needed(pets):
    pets.picture("pets/train/cat/1.png", seed="edited")
    pets.run("cd pets/train; mv cat/0.png dog/x.png; rm dog/0.png; git add -A; git commit -qm change")
    pets.run("GIT_LFS_SKIP_SMUDGE=1 git clone -q . home/clone")
    pets.run("cd home/clone; git lfs pull --include pets/train/dog/x.png,pets/train/cat/1.png")
    summary = summary_of(pets, "datavet check home/clone/pets --changed-since HEAD~1")
    assert events(summary["changes"]) == {"relabelled": 1, "removed": 1, "edited": 1}
    assert summary["findings"] == {}


def test_a_link_that_leads_elsewhere_now(pets):
    pets.run(
        "mkdir store; mv pets/train/cat store/a; ln -s ../../store/a pets/train/cat; git add -A; git commit -qm link"
    )
    pets.run("cp -r store/a store/b; rm store/b/0.png; ln -sfn ../../store/b pets/train/cat; git add -A")
    assert events(summary_of(pets)["changes"]) == {"removed": 1}


def test_the_job_summary_has_the_table(pets):
    pets.environment["GITHUB_STEP_SUMMARY"] = str(pets / "home/summary.md")
    pets.run(f"mv pets/val/cat/0.png pets/train/cat/x.png; {CHECK} --format github")
    assert "| validation |  | 12 | 11 | 1 moved to train |" in (pets / "home/summary.md").read_text()


def test_the_smoke_test_compares_too(pets):
    pets.run("mv pets/train/cat/0.png pets/train/dog/x.png")
    summary = summary_of(pets, "datavet smoke pets --changed-since HEAD --size 32")
    assert events(summary["changes"]) == {"relabelled": 1}
