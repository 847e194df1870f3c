"""The hook, the Action and the recipes of docs/recipes. No forge is at hand, so their scripts run in a shell."""

from xml.etree import ElementTree

import yaml

BREAK = "truncate -s 900 data/1.jpg"


def configure_hook(place):
    hooks = place / "home/hooks"
    place.run(f"git init -q {hooks}; cd {hooks}; cp {place.project}/.pre-commit-hooks.yaml .")
    place.run(f"mkdir {hooks}/tools; cp {place.project}/tools/datavet-pre-commit {hooks}/tools")
    commit = place.run(f"cd {hooks}; git add -A; git commit -qm hooks; git rev-parse HEAD").stdout.strip()
    hook = {"id": "datavet", "args": ["data", "--num-classes=3"]}
    config = {"repos": [{"repo": str(hooks), "rev": commit, "hooks": [hook]}]}
    place.write(".pre-commit-config.yaml", yaml.dump(config))


def test_pre_commit_stops_only_a_commit_that_breaks_something(repository):
    configure_hook(repository)
    assert "Passed" in repository.run("pre-commit install; git add -A; git commit -qm hook").stderr
    assert "truncated-image" in repository.run(f"{BREAK}; git commit -qam cut", status=1).stderr
    assert "missing-file" in repository.run("git reset --hard; git rm data/2.jpg; git commit -m gone", status=1).stderr


def test_pre_commit_with_all_files_or_a_range(repository):
    configure_hook(repository)
    repository.run(f"git add -A; git commit -qm hook; {BREAK}; git commit -qam cut")
    for staged in ("", "echo x > notes; git add notes;"):
        assert "label-out-of-range" in repository.run(f"{staged} pre-commit run --all-files", status=1).stdout
    printed = repository.run("pre-commit run --from-ref HEAD~1 --to-ref HEAD", status=1).stdout
    assert "truncated-image" in printed
    assert "label-out-of-range" not in printed


def test_pre_commit_on_the_first_commit(repository):
    configure_hook(repository)
    repository.run("rm -rf .git; git init -q; pre-commit install; git add -A")
    assert "label-out-of-range" in repository.run("git commit -qm first", status=1).stderr
    assert "Passed" in repository.run("sed -i 's/: 9/: 0/' data/*.jsonl; git add -A; git commit -qm first").stderr


def test_pre_commit_at_a_push(repository):
    configure_hook(repository)
    repository.run("git add -A; git commit -qm hook; git init -q --bare home/remote; git remote add origin home/remote")
    repository.run("pre-commit install -f -t pre-push")
    assert "label-out-of-range" in repository.run("git push origin main", status=1).stdout
    repository.run("git push --no-verify origin main; echo x > notes; git add notes; git commit -qm notes")
    assert "Passed" in repository.run("git push origin main").stdout
    repository.run(f"git checkout -qb new; {BREAK}; git commit -qam cut; git commit -q --allow-empty -m later")
    for target in ("main", "new"):
        assert "truncated-image" in repository.run(f"git push origin new:{target}", status=1).stdout
    assert "being pushed" in repository.run("git checkout -q main; git push origin new", status=1).stdout


def test_the_steps_of_the_action(repository):
    repository.run(f"check-jsonschema --builtin-schema vendor.github-actions {repository.project}/action.yml")
    action = yaml.safe_load((repository.project / "action.yml").read_text())
    steps = {step.get("id"): step.get("run") for step in action["runs"]["steps"]}
    repository.environment |= {
        "GITHUB_ACTION_PATH": str(repository.project),
        "GITHUB_OUTPUT": str(repository / "home/output"),
        "RUNNER_TEMP": str(repository / "home"),
        "RUNNER_ARCH": "X64",
        "DATASET": "data",
        "FLAGS": "--num-classes 3\n--fast",
        "SINCE": "HEAD",
    }
    repository.run(steps["source"])
    assert (repository / "home/output").read_text().startswith("key=X64-")
    repository.run(f"mkdir home/datavet; ln -s {repository.project}/build home/datavet/program")
    repository.run(steps["check"])
    assert "title=truncated-image" in repository.run(f"{BREAK}; {steps['check']}", status=1).stdout
    assert any((repository / "home/datavet/cache").iterdir())
    # The second use has left the results of the first.
    lines = (repository / "home/output").read_text().splitlines()
    folders = [line.removeprefix("out=") for line in lines if line.startswith("out=")]
    assert ["truncated-image" in (repository / out / "findings.jsonl").read_text() for out in folders] == [False, True]


def test_gitlab(repository):
    recipe = repository.project / "docs/recipes/gitlab.yml"
    repository.run(f"check-jsonschema --builtin-schema vendor.gitlab-ci {recipe}")
    job = yaml.safe_load(recipe.read_text())["dataset"]
    repository.run(f"{BREAK}; CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD); {job['script'][0]}", status=1)
    assert len(ElementTree.parse(repository / job["artifacts"]["reports"]["junit"]).findall(".//failure")) == 2
    assert all((repository / path).exists() for path in job["artifacts"]["paths"] + job["cache"]["paths"])


def test_dvc_trains_only_on_data_that_passes(repository):
    repository.environment["DVC_NO_ANALYTICS"] = "1"
    repository.write("train.py", "open('trained', 'w')\n")
    repository.run(f"dvc init -q; dvc config core.check_update false; cp {repository.project}/docs/recipes/dvc.yaml .")
    repository.run("! dvc repro && test ! -e trained")
    repository.run("sed -i 's/: 9/: 0/' data/metadata.jsonl; dvc repro; test -e trained")
