"""The commands that the README and the guide show print what those pages say."""

import re
import subprocess

import pytest


def pattern_for(shown):
    """In the pages, "..." stands for any text. Times differ from run to run, and lines may be wrapped anywhere."""
    pieces = [re.escape(" ".join(piece.split())) for piece in shown.split("...")]
    return re.sub(r"in\\ \d+\\\.\d\\ s", r"in [\\d.]+ s", ".*".join(pieces))


@pytest.mark.parametrize("page", ["README.md", "docs/guide.md"])
def test_the_commands_of(page, place):
    place.run(f"cp -r {place.project}/testdata .")
    blocks = re.findall(r"```console\n(.*?)```", (place.project / page).read_text(), re.DOTALL)
    steps = [step.partition("\n") for block in blocks for step in re.split(r"(?m)^\$ ", block)[1:]]
    assert steps
    for command, _, shown in steps:
        done = subprocess.run(
            ["bash", "-c", command], cwd=place.root, env=place.environment, capture_output=True, text=True
        )
        assert done.returncode == (1 if "FAILED" in shown else 0), done.stderr
        assert re.fullmatch(pattern_for(shown), " ".join(done.stdout.split())), f"{command}\n{done.stdout}"


def test_the_first_commands_of_the_readme(place):
    """The second is how these tests are run, so it is only looked for."""
    readme = (place.project / "README.md").read_text()
    first, second = re.search(r"```sh\n(.*?)```", readme, re.DOTALL).group(1).splitlines()
    place.run(f"cp -r {place.project}/testdata .")
    assert "FAILED 18 samples" in place.run(f"{place.project}/{first}").stdout
    assert second.split()[0] == "tools/test"


def test_the_rules_in_the_table_of_errors_exist(place):
    readme = (place.project / "README.md").read_text()
    table = readme.partition("| What you see |")[2].partition("\n\n")[0]
    rules = [rule for row in table.splitlines()[2:] for rule in re.findall("`(.*?)`", row.split("|")[3])]
    assert len(rules) > 5
    for rule in rules:
        place.run(f"datavet explain {rule}")


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere(place):
    for page in [place.project / "README.md", *place.project.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors_of(target), f"{page.name}: {path}#{anchor}"


def test_the_readme_lists_every_page(place):
    tables = (place.project / "README.md").read_text().partition("\n## Manual\n")[2]
    assert set(re.findall(r"\(docs/(.*?)\)", tables)) == {page.name for page in place.project.glob("docs/*.md")}
