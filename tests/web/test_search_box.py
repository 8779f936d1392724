from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect
from sample_actions import filmed, mill
from sample_result import write_sample

from castlink import find
from castlink.actions import index_actions
from castlink.web.dictionary import write_dictionary
from castlink.web.page import write_page


def open_search(tab, result, folder):
    result.save(folder)
    index_actions(result, folder)
    write_page(result, folder)
    tab.goto((folder / "index.html").as_uri())
    tab.click("#search-tab")


def test_the_box_finds_what_the_command_finds(tab, tmp_path):
    open_search(tab, mill(), tmp_path)
    for query in ("walked", "Ada follows", "drink", "drinks", "zoe", "Byron's \"bottles*", "Ada sits", ""):
        tab.fill("#search input", query)
        expect(tab.locator(".hit b")).to_have_text([hit.label for hit in find(query, tmp_path)])


def test_a_hit_has_its_thumbnail_and_goes_to_its_window(tab, tmp_path):
    open_search(tab, filmed(), out := write_sample(tmp_path, filmed()))
    expect(tab.locator(".hit").first).to_contain_text("</script><b>")
    tab.fill("#search input", "lifts")
    [hit] = find("lifts", out)
    grey = Image.open(BytesIO(tab.locator(".hit canvas.drawn").screenshot())).convert("L").getpixel((50, 30))
    assert grey / 30 == pytest.approx((hit.start + hit.end) / 2, abs=0.3)
    tab.click(".hit")
    assert tab.evaluate("document.getElementById('video').currentTime") >= hit.start


def test_the_dictionarys_page_shows_each_verb_with_its_clip(tab, tmp_path):
    write_dictionary(write_sample(tmp_path, filmed()), tmp_path / "set")
    tab.goto((tmp_path / "set" / "index.html").as_uri())
    expect(tab.locator("h2")).to_have_text(["lift", "nod"])
    expect(tab.locator("#nod figcaption")).to_contain_text("</script><b>")
    expect(tab.locator("#lift img")).to_have_js_property("naturalWidth", 320)
    tab.click("#lift figure a")
    assert tab.locator("#lift video").get_attribute("src").endswith("clips/lift/00000.mp4")
