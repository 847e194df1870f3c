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


def write_two_splits(place):
    for split, count in (("train", 70), ("val", 6)):
        for number in range(count):
            name = "rare" if number == 5 else "common"
            place.picture(f"set/{split}/{name}/{number}.png", size=(400, 100) if number == 3 else (160, 120))


def test_a_dataset_that_passes_shows_each_class_and_split_and_a_bar_leads_to_its_samples(place, open_report):
    write_two_splits(place)
    place.run("datavet check set")
    page = open_report()
    assert {"rare", "common"} == set(page.locator("#samples figcaption b").all_inner_texts())
    assert page.locator("#chart-classes b").all_inner_texts() == ["train", "validation"]
    train, validation = page.locator("#chart-classes .cell").all()[2:]
    assert train.bounding_box()["y"] == validation.bounding_box()["y"]
    validation.click()
    assert page.locator("#samples .path").all_inner_texts() == ["val/rare/5.png"]
    page.locator("#chart-aspect_ratios .cell").nth(2).click()
    assert page.locator("#samples .path").all_inner_texts() == ["train/common/3.png"]


def test_a_sample_has_its_boxes_with_their_names_and_a_click_enlarges_it(place, open_report):
    place.picture("set/images/train/a #1.png", size=(640, 480))
    place.write("set/labels/train/a #1.txt", "1 0.75 0.5 0.5 0.25\n")
    place.write("set/data.yaml", "train: images/train\nval: images/train\nnames: [cat, dog]\n")
    place.run("datavet check set")
    page = open_report()
    assert page.locator("#chart-box_side .key").all_inner_texts() == ["128–255"]
    assert page.locator("#chart-box_aspect_ratios .key").all_inner_texts() == ["2 and more"]
    small = page.locator("#samples .picture").bounding_box()
    page.click("#samples .frame")
    page.wait_for_function("() => document.querySelector('dialog img').style.width")
    picture, box = page.locator("dialog .picture").bounding_box(), page.locator("dialog .box").bounding_box()
    assert picture["width"] > 2 * small["width"]
    assert (box["x"] - picture["x"]) / picture["width"] == pytest.approx(0.5, abs=0.01)
    assert page.inner_text("dialog .box") == "dog"
    assert page.evaluate("document.querySelector('dialog a').href") == (place / "set/images/train/a #1.png").as_uri()
    page.keyboard.press("Escape")
    page.wait_for_selector("dialog", state="detached")


def test_samples_show_masks_and_captions_and_copies_their_captions(place, open_report):
    for name in "ab":
        place.picture(f"masks/images/{name}.png")
        place.mask(f"masks/masks/{name}.png", 1)
        place.picture(f"captions/{name}.png", seed=1)
        place.write(f"captions/{name}.txt", f"the caption of {name}")
    place.run("datavet check masks --num-classes 2")
    assert open_report().locator("#samples img.mask").count() == 2
    place.run("datavet check captions")
    page = open_report()
    assert "the caption of" in page.inner_text("#samples")
    assert page.locator("#duplicates .caption").all_inner_texts() == ["“the caption of a”", "“the caption of b”"]


def test_only_copies_with_a_picture_ask_for_a_decision(place, open_report):
    for number in range(150):
        for name in "ab":
            place.picture(f"set/{name}{number}.png", seed=number, size=(32, 32))
    place.run("datavet check set")
    page = open_report()
    while page.locator("#duplicates > button").is_visible():
        page.click("#duplicates > button")
    assert page.locator("#duplicates figure").count() == 300
    asking = page.locator("#duplicates .decidable")
    assert 160 <= asking.count() == asking.locator("img").count() < 300


def test_a_flawed_image_can_be_dropped_and_the_decision_survives_a_reload(place, open_report):
    write_two_splits(place)
    place.mask("set/train/common/blank.png", 9)
    place.run("datavet check set --num-classes 2")
    page = open_report()
    page.locator("#rule-constant-image").get_by_role("button", name="Drop").click()
    page.reload()
    assert page.locator("#rule-constant-image button.chosen").inner_text() == "Drop"
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(place / "decisions.json")
    command = page.inner_text("#decisions code")
    assert "--num-classes 2" in command
    place.run(command)
    assert not (place / "set/train/common/blank.png").exists()
    assert len(list((place / "set").glob("*/*/*"))) == 76
    place.run("datavet check set --num-classes 2")
    page.reload()
    assert page.inner_text("#decisions") == ""


def test_shards_that_come_from_the_cache_are_not_read_through_for_pictures(place):
    place.picture("large.bmp", size=(500, 500))
    for shard in range(6):
        for number in range(40):
            place.write(f"{shard}/{number:02}.cls", str(shard + 1 if number == 39 else 0))
            (place / f"{shard}/{number:02}.bmp").write_bytes(
                (place / "large.bmp").read_bytes() + bytes([shard, number])
            )
        place.run(f"mkdir -p set; cd {shard}; tar -cf ../set/{shard}.tar *")
    # A file's identity counts once it is two seconds old, and a share of a check makes no thumbnails.
    place.run("sleep 2.1; datavet check set --shard 0/1 --out share")
    counters = place.run("datavet check set --exit-zero >/dev/null; cat /proc/$$/io; true").stdout.split()
    assert json.loads((place / "datavet-out/summary.json").read_text())["cache"]["parts_reused"] == 6
    assert int(counters[counters.index("rchar:") + 1]) < 140 << 20
