"""--changed-since and the annotations, where the dataset is a submodule or holds one."""

import json

import pytest

CHECK = "datavet check data --changed-since base --num-classes 3"
ADD = "git -c protocol.file.allow=always submodule -q add"


@pytest.fixture
def project(place):
    """An empty repository, and home/set: one with a bad label among four rows."""
    place.write("home/.gitconfig", "[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    place.write(".gitignore", "home\ndatavet-out\n")
    for number in range(4):
        place.picture(f"home/set/{number}.jpg")
    place.write_rows(
        "home/set/metadata.jsonl", [{"file_name": f"{n}.jpg", "label": n % 3 if n else 9} for n in range(4)]
    )
    place.run("git init -q; cd home/set; git init -q; git add -A; git commit -qm first")
    return place


def with_submodule(project, path):
    project.run(f"{ADD} ./home/set {path}; git add -A; git commit -qm data; git tag base")


def errors(place, command=CHECK):
    place.run(command, status=1)
    findings = place.read_rows("datavet-out/findings.jsonl")
    return sorted(finding["rule"] for finding in findings if finding["severity"] == "error")


@pytest.mark.parametrize("path", ["data", "data/train"])
@pytest.mark.parametrize("recorded", ["nowhere", "inside", "outside"])
def test_only_what_changed_in_a_submodule_is_reported(project, path, recorded):
    with_submodule(project, path)
    project.run(f"git config -f .gitmodules submodule.{path}.ignore all; git commit -qam ignore; {CHECK}")
    project.run(f"cd {path}; truncate -s 900 1.jpg; sed -i '3s/: 2}}/: 1}}/' metadata.jsonl")
    if recorded != "nowhere":
        project.run(f"git -C {path} commit -qam cut")
    if recorded == "outside":
        project.run(f"git add -f {path}; git commit -q --allow-empty -m bump")
    assert errors(project) == ["truncated-image"]
    assert json.loads((project / "datavet-out/summary.json").read_text())["changes"]["samples"] == 2


def test_a_name_that_both_repositories_know_is_that_of_the_current_folder(project):
    with_submodule(project, "data")
    project.run("cd data; truncate -s 900 1.jpg; git commit -qam cut; git tag base; git tag inner HEAD~1")
    assert errors(project) == ["truncated-image"]
    assert errors(project, CHECK.replace("base", "HEAD")) == ["truncated-image"]
    assert errors(project, CHECK.replace("base", "inner")) == ["truncated-image"]
    project.run("cd data; datavet check . --changed-since base --num-classes 3 --out ../datavet-out")


def test_a_submodule_in_a_submodule(project):
    project.run(f"git init -q home/middle; cd home/middle; {ADD} {project.root}/home/set set; git commit -qm set")
    project.run(f"{ADD} ./home/middle data; git -c protocol.file.allow=always submodule -q update --init --recursive")
    project.run("git add -A; git commit -qm data; git tag base; cd data/set; rm 2.jpg; git commit -qam gone")
    assert errors(project, CHECK.replace("check data", "check data/set")) == ["missing-file"]


def test_everything_is_new_in_a_new_submodule_or_without_the_old_commit(project):
    project.run(f"git add -A; git commit -qm empty; git tag base; {ADD} ./home/set data; git commit -qm data")
    assert errors(project) == ["label-out-of-range"]
    project.run("git tag -f base; git -C home/set commit -q --allow-empty -m later")
    project.run("rm -rf data; git clone -q --depth 1 file://$PWD/home/set data")
    assert errors(project) == ["label-out-of-range"]


def test_a_class_folder_that_is_a_submodule(project):
    project.picture("data/cat/a.jpg")
    project.run("cd home/set; git rm -q metadata.jsonl; truncate -s 900 0.jpg; git commit -qam pictures")
    with_submodule(project, "data/dog")
    project.picture("data/dog/new.jpg")
    project.run("datavet check data --changed-since base")
    assert errors(project, "rm data/dog/new.jpg; : > data/dog/new.jpg; datavet check data --changed-since base") == [
        "empty-file"
    ]


@pytest.mark.parametrize("command", ["datavet check data", "cd data; datavet check . --out ../datavet-out"])
def test_annotations_start_from_the_repository_that_holds_the_submodule(project, command):
    with_submodule(project, "data")
    printed = project.run(f"{command} --num-classes 3 --format github", status=1).stdout
    assert "::error file=data/metadata.jsonl,line=1," in printed
