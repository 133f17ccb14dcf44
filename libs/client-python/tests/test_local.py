import os
from pathlib import Path

import pytest

import cuebus
from cuebus import v1
from cuebus._methods import method_of, with_request_id
from cuebus._saver import Saver
from cuebus._timing import Outage
from cuebus._upload import list_entries


def entry(path, **fields):
    return v1.DownloadFilesResponse(file=v1.FileInfo(path=path, **fields))


def link(path, target):
    return entry(path, kind=v1.FileKind.FILE_KIND_LINK, link_target=str(target))


def save(folder, items):
    with Saver(folder) as saver:
        for item in items:
            saver.take(v1.DownloadFilesResponse(data=item) if isinstance(item, bytes) else item)


@pytest.mark.parametrize("path", ["out/file", "out/new/file", "../../outside/file", "a/../../outside/file", "{}/file"])
def test_a_download_never_writes_outside_its_folder(tmp_path, path):
    outside = tmp_path / "outside"
    outside.mkdir()
    with pytest.raises(cuebus.CuebusError, match="outside"):
        save(tmp_path / "in", [link("out", outside), entry(path.format(outside)), b"x"])
    assert list(outside.iterdir()) == []


def test_a_download_replaces_a_link_and_does_not_write_through_it(tmp_path):
    (tmp_path / "mine").write_text("mine")
    save(tmp_path / "in", [link("file", tmp_path / "mine"), entry("file"), b"new"])
    assert (tmp_path / "mine").read_text() == "mine"
    assert (tmp_path / "in" / "file").read_text() == "new"


def test_a_broken_download_keeps_the_old_file(tmp_path):
    def breaking():
        yield from [entry("file"), b"half"]
        raise ConnectionError

    (tmp_path / "file").write_text("old")
    with pytest.raises(ConnectionError):
        save(tmp_path, breaking())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}


@pytest.mark.parametrize(
    ("files", "paths"),
    [
        ("data", ["data", "data/a"]),
        (["data/"], ["data", "data/a"]),
        (["data/."], ["a"]),
        ([Path(".")], ["data", "data/a"]),
        ([Path("data/a")], ["a"]),
        ({"x/y": Path("data")}, ["x/y", "x/y/a"]),
    ],
)
def test_where_files_land(tmp_path, monkeypatch, files, paths):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    Path("data/a").touch()
    os.mkfifo("data/pipe")
    assert [entry.info.path for entry in list_entries(files)] == paths


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"max_step": 5}, TypeError, "Unknown option 'max_step'"),
        ({"approval": "sometimes"}, ValueError, "never, writes, always"),
        ({"files": ["missing.log"]}, FileNotFoundError, "missing.log"),
        ({"files": {"a.txt": "text or a path?"}}, TypeError, "must be bytes"),
    ],
)
def test_wrong_options_are_refused_before_any_call(connect, options, error, words):
    with pytest.raises(error, match=words):
        connect("127.0.0.1:0", api_key="key").submit("Hello", **options)


def test_wrong_settings_are_named(monkeypatch):
    monkeypatch.delenv("CUEBUS_API_KEY", raising=False)
    with pytest.raises(cuebus.CuebusError, match="CUEBUS_API_KEY"):
        cuebus.Client("127.0.0.1:0")
    with pytest.raises(cuebus.CuebusError, match="HOST:PORT"):
        cuebus.Client("http://127.0.0.1:0/#key=x", api_key="key")


def test_only_calls_that_are_safe_are_repeated():
    assert method_of(v1.SendMessageRequest, v1.SendMessageResponse).safe_to_repeat
    assert not method_of(v1.CreateKeyRequest, v1.CreateKeyResponse).safe_to_repeat
    with pytest.raises(TypeError, match="No RPC"):
        method_of(v1.WatchTaskRequest, v1.WatchTaskResponse)


def test_a_request_that_is_sent_twice_gets_two_ids():
    request = v1.SendMessageRequest(task_id="t")
    first, second = with_request_id(request), with_request_id(request)
    assert len({request.request_id, first.request_id, second.request_id}) == 3
    assert with_request_id(first) == first
    assert first.task_id == "t"


@pytest.mark.parametrize(("of_stream", "lasted"), [(True, [0, 2, 0, 1]), (False, [0, 2, 3600, 3601])])
def test_a_stream_that_was_silent_for_an_hour_begins_a_new_outage(of_stream, lasted):
    outage = Outage(of_stream=of_stream, clock=iter([10, 12, 3610, 3611]).__next__)
    assert [outage.note_failure() for _ in lasted] == lasted
