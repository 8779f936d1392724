"""Downloads, from a hub of our own on the loopback interface, and what `castlink doctor` says of them."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from castlink.models import ModelFile, Models
from castlink.video.recognisers import YUNET

WEIGHTS = bytes(range(256)) * 100
MODEL = ModelFile("maker/model", "weights.bin", hashlib.sha256(WEIGHTS).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        for header in {"ETag": MODEL.sha256, "X-Repo-Commit": "0" * 40, "Content-Length": len(WEIGHTS)}.items():
            self.send_header(*map(str, header))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # between the client's retries
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_that_is_cut_short_is_never_used_and_is_done_again(hub):
    hub.body = WEIGHTS[:1000]
    models = Models()
    assert models.file(MODEL) is None and not models.can_download(MODEL)
    hub.body = WEIGHTS
    assert Models().file(MODEL).read_bytes() == WEIGHTS


def test_a_damaged_copy_in_the_hubs_cache_is_fetched_again(hub):
    hub.body = WEIGHTS
    Models().file(MODEL).write_bytes(b"damaged")
    assert Models().file(MODEL).read_bytes() == WEIGHTS


def test_the_doctor_tells_damaged_from_missing(castlink, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    (tmp_path / YUNET.filename).write_bytes(b"damaged")
    done = castlink("doctor", "--models", tmp_path)
    assert "damaged  Finding faces" in done.stdout and "missing  Telling faces apart" in done.stdout
    assert "opencv/face_recognition_sface" in done.stdout and "present  dask" in done.stdout
    assert done.returncode == 2 and "delete it" in done.stderr
