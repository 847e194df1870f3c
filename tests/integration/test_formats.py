import json
import os
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import pytest

HOSTILE = "a,b:c%0A<i>&|{0}\n::error::x ##[error]y \x1b\uffff.jpg"


@pytest.fixture
def faulty(repository):
    repository.write(f"data/{HOSTILE}", "")
    rows = repository.read_rows("data/metadata.jsonl")
    repository.write_rows("data/metadata.jsonl", [*rows, {"file_name": HOSTILE, "label": 0}])
    return repository


def check(place, form):
    return place.run(f"cd data; datavet check . --num-classes 3 --format {form}", status=1).stdout


def test_github_annotates_lines_and_takes_no_command_from_a_name(faulty):
    faulty.environment["GITHUB_STEP_SUMMARY"] = str(faulty / "summary.md")
    annotations, token, rest = re.fullmatch(
        r"(.*?)::stop-commands::(\w+)\n(.*)", check(faulty, "github"), re.S
    ).groups()
    assert rest.endswith(f"\n::{token}::\n")
    assert [line.split("::")[1] for line in annotations.splitlines()] == [
        "error file=data/metadata.jsonl,line=7,title=empty-file",
        "error file=data/metadata.jsonl,line=1,title=label-out-of-range",
    ]
    assert "%250A" in annotations
    rows = [line for line in (faulty / "summary.md").read_text().splitlines() if line.startswith("|")]
    assert [row.count("|") for row in rows] == [6] * 4
    assert "<i>" not in "".join(rows)


def test_sarif_is_valid(faulty):
    faulty.write("data/odd name#1.jpg", "")
    log = json.loads(check(faulty, "sarif"))
    jsonschema.validate(log, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text()))
    (run,) = log["runs"]
    places = {}
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        place = result["locations"][0]["physicalLocation"]
        assert (faulty / unquote(place["artifactLocation"]["uri"])).is_file()
        places[result["ruleId"]] = place
    assert places["empty-file"]["region"]["startLine"] == 7
    assert places["unlisted-file"]["artifactLocation"]["uri"] == "data/odd%20name%231.jpg"


def test_junit_fails_a_case_for_each_error_and_none_once_they_are_forgiven(faulty):
    suite = ElementTree.fromstring(check(faulty, "junit")).find("testsuite")
    assert len(suite.findall("testcase/failure")) == int(suite.get("failures")) == 3
    assert len(suite) == int(suite.get("tests"))
    assert any("<i>&" in case.get("name") for case in suite)
    forgiven = faulty.run("datavet check data --num-classes 3 --max-quarantined 2 --format junit").stdout
    assert ElementTree.fromstring(forgiven).find(".//failure") is None


def test_junit_holds_any_file_name_as_text(place):
    for name in ["cat/0.png", "cat/1.png", "dog/2.png"]:
        place.picture(f"data/{name}")
    place.write("data/cat/" + os.fsdecode(b"<a b=\"'&amp;]]>\x01\t\xff\xef\xbf\xbf") + ".png", "x")
    suite = ElementTree.fromstring(place.run("datavet check data --format junit", status=1).stdout)
    names = [case.get("name") for case in suite.iter("testcase")]
    assert any("<a b=\"'&amp;]]>\\x01\\t\\xff\\uffff.png" in name for name in names)


@pytest.mark.parametrize("form", ["github", "sarif", "junit"])
def test_no_format_passes_on_an_escape_or_invalid_utf8_from_a_name(place, form):
    odd = os.fsdecode(b"\x1b[31m\xff\xc2\x9b")
    for name in ["cat/0.png", "cat/1.png", "dog/2.png"]:
        place.picture(f"data{odd}/{name}")
    place.write(f"data{odd}/cat/{odd}.png", "x")
    place.environment["GITHUB_STEP_SUMMARY"] = str(place / "log")
    place.run(f"datavet check data* --format {form} >> log", status=1)
    text = (place / "log").read_bytes().decode()
    assert "31m" in text
    assert not re.search("[\x1b\x9b]", text)


def test_sarif_has_no_more_results_than_github_shows(place):
    place.picture("data/p.png")
    rows = [{"file_name": "p.png", "label": 0}] * 1100
    for number in range(1100):
        place.write(f"data/empty/{number}.png", "")
        place.write(f"data/text/{number}.png", "no picture")
        rows += [
            {"file_name": f"empty/{number}.png", "label": 7},
            {"file_name": f"text/{number}.png", "label": None},
            {"file_name": f"gone/{number}.png", "label": 1},
        ]
    place.write_rows("data/metadata.jsonl", rows)
    (run,) = json.loads(check(place, "sarif"))["runs"]
    counts = json.loads(check(place, "json"))["findings"]
    assert sum(min(count, 1000) for count in counts.values()) > 5000 >= len(run["results"])
    assert {result["ruleId"] for result in run["results"]} == set(counts)
