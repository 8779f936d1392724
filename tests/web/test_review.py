import http.client
import json
import re
import shutil
import socket
import subprocess
import sys
import threading
from dataclasses import replace

import av
import numpy as np
import pytest
from playwright.sync_api import expect
from sample_result import BOLD, write_video

import castlink
from castlink.corrections import read_corrections
from castlink.errors import CastlinkError
from castlink.pipeline.material import Material
from castlink.pipeline.review import Review
from castlink.server.app import create_server, listen
from castlink.server.desk import Desk
from castlink.server.proxy import Proxy

SPEECHES = [
    ("ADA", "Is the wheel turning this morning?"),
    ("BEN", "Not since the river froze over."),
    ("ADA", "Then fetch the long iron bar."),
    ("BEN", "It is under the flour sacks."),
    ("ADA", "Move them before the carter comes."),
    ("BEN", "My back will not thank you."),
]


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    """Two people who take turns, a second each, over a video that no browser plays."""
    root = tmp_path_factory.mktemp("review")
    random = np.random.default_rng(0)
    script = "INT. MILL - DAY\n\nAda enters. She waves to Ben.\n\n"
    subtitles = tracks = ""
    for turn, (speaker, words) in enumerate(SPEECHES):
        script += f"{' ' * 20}{speaker}\n{' ' * 10}{words}\n\n"
        subtitles += f"{turn + 1}\n00:00:0{turn},000 --> 00:00:0{turn},900\n{words}\n\n"
        look = np.eye(8)[turn % 2] + random.normal(0, 0.03, 8)
        boxes = [[0.4, 0.2, 0.2, 0.4]] * 3
        track = {"id": turn, "times": [turn, turn + 0.4, turn + 0.8], "boxes": boxes, "embedding": list(look)}
        tracks += json.dumps(track) + "\n"
    for name, text in {"script.txt": script, "lines.srt": subtitles, "tracks.jsonl": tracks}.items():
        (root / name).write_text(text)
    write_video(root / "film.mkv", "mpeg2video")
    inputs = root / "film.mkv", root / "script.txt", root / "lines.srt"
    castlink.name(*inputs, tracks=root / "tracks.jsonl", out=root / "out", sync=False)
    return root


@pytest.fixture
def out(named, tmp_path):
    return shutil.copytree(named, tmp_path / "copy") / "out"


@pytest.fixture
def port(out):
    with listen(0) as listener:
        server = create_server(Desk(out))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield listener.getsockname()[1]
        server.should_exit = True
        thread.join()


def ask(port, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    if body is not None:
        headers.setdefault("Origin", f"http://127.0.0.1:{port}")
    headers = {name: value for name, value in headers.items() if value}
    connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
    with connection.getresponse() as response:
        return response.status, response.read()


def view(port):
    return json.loads(ask(port, "/view")[1])["view"]


def edit(port, **edit):
    return {"revision": view(port)["review"]["revision"], "edit": edit}


def names(out):
    return [track.name for track in castlink.load(out).tracks]


def test_only_the_page_itself_is_answered(port, out):
    rename = edit(port, type="rename", old="Ada", new="Eve")
    assert ask(port, "/", Host=f"localhost:{port}")[0] == 200
    for host in ("films.example", f"localhost.films.example:{port}"):
        assert ask(port, "/", Host=host)[0] == 403
        assert ask(port, "/edit", rename, Host=host, Origin=f"http://{host}")[0] == 403
    for origin in ("http://films.example", "http://127.0.0.1:1", "null", None):
        assert ask(port, "/edit", rename, Origin=origin)[0] == 403
    assert ask(port, "/view", Origin="http://films.example")[0] == 403
    assert not read_corrections(out)


def test_only_the_results_own_files_are_served(port, out):
    video = "/" + view(port)["video"]
    assert ask(port, video, Range="bytes=0-3") == (206, (out.parent / "film.mkv").read_bytes()[:4])
    for path in ("/../script.txt", "/files/../../script.txt", "/files/%2e%2e/script.txt", "/cache/lock"):
        assert ask(port, path)[0] == 404


def test_a_result_cannot_pass_a_private_file_off_as_its_video(port, out):
    material = Material.load(out)
    replace(material, sources=replace(material.sources, video="../script.txt")).save(out)
    Review(out)
    video = view(port)["video"]
    assert video.endswith("script.txt")
    assert ask(port, f"/{video}")[0] == 404


def test_a_tab_that_is_behind_overwrites_nothing(port, out):
    first, second = edit(port, type="name_tracks", ids=[0], name="Eve"), edit(port, type="undo")
    assert ask(port, "/edit", first)[0] == 200
    status, answer = ask(port, "/edit", second)
    assert status == 409
    assert json.loads(answer)["view"]["tracks"][0]["name"] == names(out)[0] == "Eve"

    late = edit(port, type="undo")
    Review(out).name_tracks([1], "Bob")
    assert ask(port, "/edit", late)[0] == 409
    assert len(read_corrections(out)) == 2


@pytest.mark.parametrize("bad", [{"type": "mark_false", "ids": [99]}, {"type": "name_line", "index": -1, "name": "Al"}])
def test_a_bad_edit_is_refused_with_a_message(port, out, bad):
    status, answer = ask(port, "/edit", edit(port, **bad))
    assert status == 400
    assert json.loads(answer)["error"]
    assert not read_corrections(out)


def test_a_whole_review_by_keyboard(tab, port, out):
    def press(keys, name=None, toast=None):
        for key in keys:
            tab.keyboard.press(key)
        if name:
            tab.keyboard.type(f"{name}\n")
        expect(tab.locator("#toast")).to_contain_text(toast)

    tab.goto(f"http://127.0.0.1:{port}/")
    first_question = view(port)["review"]["questions"][0]
    expect(tab.locator("#details")).to_contain_text(f"track {first_question}")
    press("n", BOLD, f"1 face is now {BOLD}.")
    assert names(out)[first_question] == BOLD
    expect(tab.locator("#details")).not_to_contain_text(f"track {first_question}")
    press("z", toast="Undone.")
    assert names(out) == ["Ada", "Ben"] * 3

    press(["Escape", "f", "Shift+J", "x"], toast="Removed 2 false faces.")
    assert len(names(out)) == 4
    press("ljn", "ad", "The line is now Ada.")
    assert [line.speaker for line in castlink.load(out).lines].count("Ada") == 4
    press("mu", toast="The mention is now unknown.")
    assert None in [mention.name for mention in castlink.load(out).mentions]
    press("cn", "Eve", "is now Eve.")
    press("jn", "eve", "Ada is now Eve.")
    expect(tab.locator("#timelines .name")).to_have_text(["Eve"])


def test_a_video_that_the_browser_cannot_play_gets_a_proxy(tab, port, out):
    tab.goto(f"http://127.0.0.1:{port}/#t=3")
    expect(tab.locator("#video")).to_be_visible()
    expect(tab.locator("#video")).to_have_js_property("currentTime", 3)
    tab.goto((out / "index.html").as_uri())
    expect(tab.locator("#video")).to_have_js_property("videoWidth", 160)


def test_h264_is_rewrapped_frame_for_frame(tmp_path):
    def decoded(path):
        with av.open(path) as container:
            assert container.streams.audio
            return [(round(frame.time, 3), frame.to_ndarray().tobytes()) for frame in container.decode(video=0)]

    write_video(tmp_path / "film.mkv", "libx264")
    proxy = Proxy(tmp_path / "film.mkv", tmp_path, "mp4")
    proxy.job.result()
    assert decoded(tmp_path / proxy.name) == decoded(tmp_path / "film.mkv")


def test_the_command_serves_on_loopback(out):
    with subprocess.Popen(
        [sys.executable, "-m", "castlink", "review", out], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1])
            assert view(port)["tracks"]
        finally:
            server.kill()


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CastlinkError, match="is in use"):
        listen(taken.getsockname()[1])
