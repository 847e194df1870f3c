import json
import shutil

import pytest

HOSTILE = "</script><img src=x onerror=alert(1)> /* results */ `a` <!--"


def test_verdict_comes_first_and_search_filter_and_theme_work(place, open_report):
    place.run(f"datavet check {place.project}/testdata/demo --num-classes 3", status=1)
    page = open_report(color_scheme="dark")
    assert page.inner_text(".outcome") == "Failed"
    assert page.locator(".verdict").bounding_box()["y"] < page.locator("#findings").bounding_box()["y"]
    assert "datavet fix" in page.inner_text(".verdict ol")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")

    page.fill("#search", "IMAGES/09")
    assert page.locator("#findings summary code").all_inner_texts() == ["label-out-of-range"]
    page.click("#filters .error")
    assert "No finding" in page.inner_text("#findings")

    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.click("#theme")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != dark


def test_names_captions_and_classes_stay_text(place, open_report):
    name = HOSTILE.replace("/", "") + ".png"
    for file in (name, "b.png"):
        place.picture(f"set/{file}", seed=1)
    rows = [{"file_name": name, "label": HOSTILE}, {"file_name": "b.png", "label": "b"}]
    place.write_rows("set/metadata.jsonl", [*rows, {"file_name": HOSTILE, "label": "b"}])
    place.run("datavet check set", status=1)
    page = open_report()
    assert HOSTILE in page.inner_text("#findings")
    assert name in page.inner_text("#duplicates")
    assert HOSTILE in page.inner_text("#statistics")
    assert page.locator("img[src=x]").count() == 0
    assert page.locator("#duplicates img").count() == 2


def test_the_bad_box_is_drawn_where_it_is(place, open_report):
    place.picture("set/images/train/a.png")
    place.write("set/labels/train/a.txt", "0 0.2 0.2 0.2 0.2\n9 0.75 0.5 0.5 0.5\n")
    place.write("set/data.yaml", "train: images/train\nval: images/train\nnames: [a]\n")
    place.run("datavet check set", status=1)
    tile = open_report().locator("#rule-label-out-of-range .picture").first
    picture, box = tile.bounding_box(), tile.locator(".box.bad").bounding_box()
    assert tile.locator(".box").count() == 2
    assert (box["x"] - picture["x"]) / picture["width"] == pytest.approx(0.5, abs=0.01)
    assert box["height"] / picture["height"] == pytest.approx(0.5, abs=0.01)


def test_a_mask_lies_over_its_picture(place, open_report):
    for name, value in (("a", 0), ("b", 1), ("c", 9)):
        place.picture(f"set/images/{name}.png")
        place.mask(f"set/masks/{name}.png", value)
    place.run("datavet check set --num-classes 2", status=1)
    images = open_report().locator("#rule-label-out-of-range img")
    assert images.count() == 2
    assert images.first.bounding_box() == images.last.bounding_box()


def test_members_of_a_shard_have_thumbnails(place, open_report):
    for key in "ab":
        place.picture(f"members/{key}.jpg", seed=1)
    place.run("mkdir set; tar -C members -cf set/0.tar a.jpg b.jpg; datavet check set")
    assert open_report().locator("#duplicates img").count() == 2


def test_a_million_findings_make_a_small_page_that_says_what_it_left_out(place, open_report):
    place.picture("set/a.png")
    place.write("set/metadata.jsonl", '{"file_name": "a.png", "label": 7}\n' * 1_000_000)
    place.run("datavet check set --num-classes 2", status=1)
    assert (place / "datavet-out/report.html").stat().st_size < 10_000_000
    page = open_report()
    assert "All 1,000,000 are in findings.jsonl" in page.inner_text("#rule-label-out-of-range")
    assert page.evaluate("document.querySelectorAll('*').length") < 1000
    shutil.rmtree(place / "datavet-out")


def test_the_report_and_the_summary_say_what_was_checked(place, open_report):
    place.picture("set/a.jpg")
    place.write("set/a.pts", "1 2\n")
    summary = json.loads(place.run("datavet check set --format json").stdout)
    assert summary["coverage"] == {"checked": ["pictures"], "unread": ["a.pts"], "unread_count": 1}
    verdict = open_report().inner_text(".verdict")
    assert "1 sample (pictures only)" in verdict
    assert "1 file was not read" in verdict


def test_a_conversation_stands_beside_its_images(place, open_report):
    for name in "abc":
        place.picture(f"set/{name}.png")

    def row(prompt, *images):
        return {
            "messages": [{"role": "user", "content": prompt}, {"role": "assistant", "content": HOSTILE}],
            "images": images,
        }

    place.write_rows("set/sft.jsonl", [row("<image>", "a.png"), row("<image>Alike?", "b.png", "c.png"), row("<image>")])
    place.run("datavet check set", status=1)
    page = open_report()
    talk = page.locator("#rule-too-few-placeholders .talk")
    assert talk.locator("img").count() == 2
    assert talk.locator("dd").all_inner_texts() == ["<image>Alike?", HOSTILE]
    assert page.locator("#rule-too-many-placeholders dt").all_inner_texts() == ["user", "assistant"]
