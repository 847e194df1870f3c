"""Run with the installed package, and the demo dataset's path."""

import pickle
import sys
import tempfile
from pathlib import Path

import datavet

demo = Path(sys.argv[1])
result = datavet.check(demo, num_classes=3)
assert (result.passed, result.summary["samples"], result.out) == (False, 18, None)
assert Path("images/04.jpg") in result.quarantined
assert [(f.source, f.line) for f in result.findings if f.rule == "label-out-of-range"] == [("metadata.jsonl", 9)]

forgiven = datavet.check(demo, classes=["a", "b", "c"], max_quarantined=4, set={"duplicate-image": "off"}, out="out")
assert forgiven.passed and "duplicate-image" not in forgiven.summary["findings"]
assert forgiven.out is not None and (forgiven.out / "report.html").is_file()

for path, settings, kind, words in [
    (demo, {"num_classes": 3, "raise_on_failure": True}, datavet.DatasetError, "metadata.jsonl:9"),
    (demo, {"num_clases": 3}, datavet.Error, "did you mean"),
    ("nowhere", {}, datavet.Error, "nowhere"),
]:
    try:
        datavet.check(path, **settings)
    except datavet.Error as error:
        assert type(error) is kind and words in str(pickle.loads(pickle.dumps(error))), error
    else:
        raise AssertionError(settings)

with tempfile.TemporaryDirectory() as folder:
    fixed = datavet.fix(demo, to=f"{folder}/fixed", num_classes=3)
    assert (fixed.passed, fixed.summary["samples"], fixed.root.name) == (True, 14, "fixed")
