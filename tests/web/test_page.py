from dataclasses import replace

import pytest
from playwright.sync_api import expect
from sample_result import BOLD, FORMULA, PARENT, VIDEO, sample_result, write_sample, write_video

from castlink.result import Passage, Result, Sources, TimedScript
from castlink.web.page import write_page

SAMPLE = sample_result()


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("page"))


@pytest.fixture
def show(tab, out):
    def open_page(result=SAMPLE, at=0):
        write_page(result, out)
        tab.goto(f"{(out / 'index.html').as_uri()}#t={at}")

    return open_page


def test_boxes_move_between_samples_over_the_video(tab, show):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    show(at=1.5)
    expect(tab.locator("#video")).to_be_visible()
    expect(tab.locator("#video")).to_have_js_property("currentTime", 1.5)
    expect(tab.locator(".box bdi")).to_have_text(["Ada", BOLD])
    picture, box = tab.locator("#video").bounding_box(), tab.locator(".box").first.bounding_box()
    assert picture["width"] / picture["height"] == pytest.approx(16 / 9, abs=0.01)
    assert (box["x"] - picture["x"]) / picture["width"] == pytest.approx(0.175, abs=0.003)
    expect(tab.locator("#subtitles")).to_have_text("AdaIs it on?")
    expect(tab.locator("#details article").first).to_contain_text("Confidence97%speech+2.0mouth−0.5")
    assert all(url.startswith(("file:", "data:")) for url in requests)

    lane = tab.locator(".lane").first
    lane.click(position={"x": lane.bounding_box()["width"] * 6.75 / 8, "y": 10})
    expect(tab.locator(".box bdi")).to_have_text(["Ada", "Unknown 1"])
    assert tab.locator("#video").evaluate("video => video.currentTime") == pytest.approx(6.75, abs=0.05)


def test_users_text_stays_text_and_mentions_keep_their_letters(tab, show):
    show()
    expect(tab.locator("h1")).to_have_text("The <Mill>")
    expect(tab.locator("#timelines .name")).to_have_text(["Ada", BOLD, PARENT, FORMULA, "Unknown 1", "Unknown"])
    expect(tab.locator("#script")).to_contain_text("</script><i>")
    # Two emoji stand before them, each of which JavaScript counts twice.
    words = tab.locator(".mention").evaluate_all("nodes => nodes.map(node => node.firstChild.data)")
    assert words == ["Ada", "She", "her", " brother", "The guard", "his"]
    expect(tab.locator(".mention .tag bdi")).to_have_text(["Ada", "Ada", BOLD, "?", PARENT])
    face = tab.locator(".mention .avatar").nth(3).evaluate("node => getComputedStyle(node, '::after').backgroundImage")
    assert "portraits/1.jpg" in face
    tab.get_by_role("button", name="1 note").click()
    expect(tab.get_by_text("No <b>models</b> were found.")).to_be_visible()
    tab.get_by_role("tab", name="Ambiguity").click()
    expect(tab.locator("#network li")).to_have_text([f"{BOLD} could be Ada100%", f"Ada could be {BOLD}50%"])


def test_the_script_follows_the_clock_with_no_video(tab, show):
    rows = [f"Row {number:03}." for number in range(200)]
    passages = tuple(Passage("speech", (9 * n, 9 * n + 8), None, n / 25, n / 25) for n in range(200))
    script = TimedScript(" ".join(rows), passages, 1.0)
    show(replace(SAMPLE, sources=Sources(), media=None, script=script, mentions=(), lines=()), at=7)
    expect(tab.locator("#script .current")).to_have_text("Row 175.")
    expect(tab.locator("#script .current")).to_be_in_viewport()
    tab.get_by_role("button", name="Play").click()
    expect(tab.locator("#script .current")).to_have_text("Row 187.")
    expect(tab.get_by_role("button", name="Play")).to_be_visible()
    tab.get_by_text("Row 100.").click()
    expect(tab.locator(".box bdi")).to_have_text([FORMULA, PARENT])


def test_page_headers_drop_out_and_a_line_still_finds_its_speech(tab, show):
    passages = tuple(
        Passage(kind, span, None, 0.0, 8.0)
        for kind, span in (("other", (0, 9)), ("speech", (10, 14)), ("speech", (15, 19)))
    )
    script, line = TimedScript("CONTINUED Yes. Why?", passages, 1.0), replace(SAMPLE.lines[0], element=1)
    show(replace(SAMPLE, script=script, mentions=(), lines=(line,)), at=line.start + 0.1)
    expect(tab.locator("#script p")).to_have_text(["Yes.", "Why?"])
    expect(tab.locator("#script .current")).to_have_text("Yes.")


def test_a_video_that_cannot_be_played_is_explained(tab, show, out):
    write_video(out.parent / "old.mkv", "mpeg2video")
    show(replace(SAMPLE, sources=Sources(video="../old.mkv")), at=4.2)
    expect(tab.locator("#trouble")).to_contain_text("castlink review")
    expect(tab.locator(".box bdi")).to_have_text([FORMULA, PARENT])


def test_with_sound_only_the_stage_shows_the_speaker(tab, show):
    media = replace(SAMPLE.media, width=0, height=0)
    show(replace(SAMPLE, tracks=(), media=media, sources=Sources(video=f"../{VIDEO}")), at=1)
    expect(tab.locator("#voices .avatar")).to_have_attribute("data-initials", "Ad")
    expect(tab.locator("#details")).to_contain_text("99%")
    expect(tab.locator("#trouble")).to_be_hidden()


def test_still_pictures_make_a_gallery(tab, show):
    tracks = tuple(replace(track, picture=f"portraits/{track.id // 2}.jpg") for track in SAMPLE.tracks)
    show(Result(tracks=tracks))
    expect(tab.locator("#gallery figure")).to_have_count(3)
    expect(tab.locator("#gallery figure").nth(1).locator(".box bdi")).to_have_text([FORMULA, PARENT])
    expect(tab.locator("#timelines .who").first).to_have_text("Ada2 faces")


def test_an_empty_result_still_opens(tab, show):
    show(Result())
    expect(tab.locator("#details")).not_to_be_empty()


def test_nothing_spills_over_a_phone(tab, show):
    tab.set_viewport_size({"width": 360, "height": 700})
    show(replace(SAMPLE, title="Long" * 40))
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
