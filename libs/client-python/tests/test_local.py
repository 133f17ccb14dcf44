import os
from pathlib import Path

import pytest

import cuebus
from cuebus import v1
from cuebus._files.paths import link_stays_inside
from cuebus._files.receive import Received
from cuebus._files.upload import Named, Upload
from cuebus._methods import method_of, with_request_id
from cuebus._timing import Outage


@pytest.mark.parametrize("path", ["../../outside/file", "a/../../file", "/file", "../other", "a/.GIT./x", "git~1/x"])
def test_a_path_that_leads_out_of_the_folder_or_into_git_is_refused(tmp_path, path):
    with pytest.raises(cuebus.CuebusError, match="outside the folder"):
        Received(tmp_path).take([v1.DownloadChangesResponse(change=v1.PathChange(path=path))])


@pytest.mark.parametrize(
    ("target", "stays"),
    [("b", True), ("../b", True), ("../../b", False), ("/b", False), ("b/../c", False), ("../.git/hooks", False)],
)
def test_which_links_stay_inside(target, stays):
    assert link_stays_inside("a/link", target) == stays


@pytest.mark.parametrize(
    ("files", "paths"),
    [
        ("data", ["data", "data/a"]),
        (["data/"], ["data", "data/a"]),
        (["data/."], ["a"]),
        ([Path(".")], ["data", "data/a"]),
        ([Path("data/a")], ["a"]),
        (["data/.", "data/a", "data/."], ["a"]),
        ({"x/y": Path("data")}, ["x/y", "x/y/a"]),
        ({".": Path("data"), "b": Path("data/a"), "c": b""}, ["a", "b", "c"]),
    ],
)
def test_where_files_land(tmp_path, monkeypatch, files, paths):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    Path("data/a").touch()
    os.mkfifo("data/pipe")
    requests = Upload(Named.of(files), [], [], v1.ListSourcesResponse()).requests(v1.CreateTaskRequest())
    assert [request.file.path for request in requests if request.HasField("file")] == paths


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
