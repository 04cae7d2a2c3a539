import hashlib
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from sources.source_files import write

from snipbench.errors import SnipbenchError
from snipbench.sources import datasets

FILES = {"a.json": "año\r\n".encode(), "b.json": b"[]"}


@pytest.fixture
def served(tmp_path, monkeypatch):
    folder = tmp_path / "host/owner/repo/commit/data"
    write(folder, FILES)
    hashes = {f"data/{name}": hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "host")
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(datasets, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(datasets, "DATASETS", {"tiny": datasets.Dataset("owner/repo", "commit", hashes)})
        yield folder
        server.shutdown()


def test_files_arrive_byte_for_byte_beside_the_users_own(served, tmp_path):
    write(tmp_path / "out", {"mine": b"mine"})
    datasets.download("tiny", tmp_path / "out")
    (served / "a.json").unlink()
    datasets.download("tiny", tmp_path / "out")
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == FILES | {
        "mine": b"mine"
    }


@pytest.mark.parametrize(
    ("spoil", "message"), [(Path.unlink, "HTTP 404"), (lambda path: path.write_text("x"), "SHA-256")]
)
def test_one_bad_file_leaves_nothing_behind(served, tmp_path, spoil, message):
    spoil(served / "b.json")
    with pytest.raises(SnipbenchError, match=rf"b\.json.*{message}"):
        datasets.download("tiny", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_different_file_is_not_overwritten(served, tmp_path):
    write(tmp_path / "out", {"b.json": "mine"})
    with pytest.raises(SnipbenchError, match="Move it away"):
        datasets.download("tiny", tmp_path / "out")
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["mine"]


def test_no_network(served, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(datasets, "HOST", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(SnipbenchError, match="Check the network"):
            datasets.download("tiny", tmp_path / "out")


def test_an_unknown_name_lists_the_known_ones(served, tmp_path):
    with pytest.raises(SnipbenchError, match="one of: tiny"):
        datasets.download("other", tmp_path)


@pytest.mark.parametrize("name", ["odex", "conala", "mconala"])
def test_pins_match_the_real_files(name):
    folder = Path(__file__).parents[3] / "shared/data" / name
    if not folder.is_dir():
        pytest.skip("needs the real datasets in ../shared/data")
    real = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}
    assert {Path(path).name: sha256 for path, sha256 in datasets.DATASETS[name].files.items()} == real
