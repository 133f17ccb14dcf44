import asyncio
import io
import os
import pickle
import re
import socket
import sys
import threading
import uuid
from datetime import timedelta
from pathlib import Path
from typing import Literal

import grpc
import pytest
from pydantic import BaseModel, field_validator

import cuebus
from cuebus import v1

ASK = ("ask_user", {"question": "Which one?"})
MANUAL = Path(__file__).parents[3] / "docs" / "python.md"
EXAMPLES = Path(__file__).parents[3] / "examples"


class Place(BaseModel):
    path: str


class Report(BaseModel):
    errors: int
    worst: list[Place]


def shell(command):
    return "shell", {"command": command}


def outputs(task):
    return [event.tool_call_finished.result for event in task.events() if event.HasField("tool_call_finished")]


def test_is_the_installed_package():
    assert Path(cuebus.__file__).is_relative_to(sys.prefix)
    assert Path(cuebus.__file__).with_name("py.typed").exists()


@pytest.mark.parametrize("example", [0, 1])
def test_the_manuals_examples_run(example, job, tmp_path, monkeypatch, capsys):
    text = job(shell("cat access.log"), result={"path": "/api/checkout", "failures": 17})
    blocks = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    opening = blocks[0].split("with cuebus")[0]
    monkeypatch.chdir(tmp_path)
    Path("access.log").write_text("500 /api/checkout\n")
    exec((opening + blocks[example]).replace("Which path fails most?", text), {"__name__": "example"})
    assert capsys.readouterr().out.endswith("status_changed\npath='/api/checkout' failures=17\n")


def test_the_triage_example_runs(job, monkeypatch, capsys):
    text = job(shell("cat ticket.txt"), result={"team": "billing", "urgent": True, "summary": "Charged twice."})
    monkeypatch.chdir(EXAMPLES)
    exec(Path("triage.py").read_text().replace("Triage ticket.txt.", text), {"__name__": "example"})
    assert capsys.readouterr().out == "".join(f"{n}: billing, urgent: Charged twice.\n" for n in (1, 2, 3))


def test_files_go_in_and_come_back(client, job, tmp_path):
    project = tmp_path / "año 1"
    (project / "empty").mkdir(parents=True)
    large = os.urandom(5_000_000)
    (project / "large.bin").write_bytes(large)
    (project / "run.sh").write_text("#!/bin/sh\necho ran\n")
    (project / "run.sh").chmod(0o755)
    (project / "link").symlink_to("run.sh")
    task = client.submit(job(shell("año*/link | tee made.txt")), files=[project])

    assert task.result() == "All done."
    assert task.read("made.txt") == b"ran\n"
    assert [file.path for file in task.files(changed_only=True)] == ["made.txt"]
    assert b"+ran\n" in task.diff()
    assert task.download(tmp_path / "changed", changed_only=True) == [tmp_path / "changed" / "made.txt"]
    task.download(tmp_path / "all")
    saved = tmp_path / "all" / "año 1"
    assert (saved / "large.bin").read_bytes() == large
    assert (saved / "run.sh").stat().st_mode & 0o777 == 0o755
    assert os.readlink(saved / "link") == "run.sh"
    assert (saved / "empty").is_dir()
    for path in ("año 1", "año 1/link", "año 1/empty"):
        with pytest.raises(cuebus.CuebusError, match="folder or a link"):
            task.read(path)


def test_results_are_typed(client, job):
    task = client.submit(job(result={"errors": 3, "worst": [{"path": "/a"}]}), output=Report)
    assert task.result() == Report(errors=3, worst=[Place(path="/a")])
    assert client.submit(job(result=[1, 2]), output=list[int]).result() == [1, 2]
    long_id = 1234567890123456789
    assert client.submit(job(result=str(long_id)), output=Literal[long_id]).result() == long_id

    class Stricter(Report):
        @field_validator("errors")
        @classmethod
        def is_even(cls, errors):
            assert errors % 2 == 0
            return errors

    with pytest.raises(cuebus.ResultError, match="errors") as raised:
        client.task(task.id, output=Stricter).result()
    assert '"/a"' in raised.value.text


def test_an_answer_too_large_for_one_message_comes_whole(client, job):
    answer = "é😀" * 200_000
    assert client.submit(job(answer=answer)).result() == answer


def test_both_clients_resume_across_a_gateway_restart(job, control, loop):
    async def watch(client, task_id, has_asked):
        events = []
        async for event in client.task(task_id).events():
            events.append(event)
            if event.HasField("input_requested"):
                has_asked.set()
        return events

    async def scenario():
        with cuebus.Client() as blocking:
            async with cuebus.AsyncClient() as other:
                task = blocking.submit(job(shell("echo one"), ASK, shell("echo two")))
                events, seen, has_asked = task.events(), [], asyncio.Event()
                watching = asyncio.create_task(watch(other, task.id, has_asked))
                while not (seen and seen[-1].HasField("input_requested")):
                    seen.append(next(events))
                await has_asked.wait()

                control("/kill")
                threading.Thread(target=control, args=["/start"]).start()
                # Sent while there is no gateway.
                await asyncio.to_thread(task.answer, "This one.")
                seen += await asyncio.to_thread(list, events)

                assert seen == await watching == list(task.events())
                assert list(task.events(after=seen[3].cursor)) == seen[4:]
                assert outputs(task)[-1].strip() == "two"

    loop.run_until_complete(scenario())


def test_a_loop_is_approved_and_the_default_budget_lifted(client, job):
    task = client.submit(job(*[shell("true")] * 7), max_steps="none")
    paused = task.wait()
    assert paused.status.input_requests[0].kind == v1.InputKind.INPUT_KIND_LOOP
    assert not paused.limits.HasField("max_steps")
    task.approve()
    assert task.result() == "All done."


def test_a_person_settles_requests(client, job):
    task = client.submit(job(ASK, shell("echo yes"), shell("echo no")), approval="always", max_steps=3)
    with pytest.raises(cuebus.InputRequiredError, match="Which one") as raised:
        task.result()
    with pytest.raises(TimeoutError, match="It goes on"):
        task.result(timeout=0.2, wait_for_input=True)
    task.send("Be brief.")
    assert [one.request for one in client.list_input_requests() if one.task.id == task.id] == [raised.value.requests[0]]
    task.answer("The first.", request=raised.value.requests[0].id)
    asked = task.wait().status.input_requests[0]
    assert "echo yes" in asked.tool_call.arguments
    cut = v1.InputRequest(id=asked.id, truncated=True, tool_call=v1.ToolCall(id=asked.tool_call.id, truncated=True))
    whole = task.read_request(cut)
    assert (whole.text, whole.tool_call.arguments) == (asked.text, asked.tool_call.arguments)
    task.approve(for_task=True)
    task.wait()
    task.deny("Too risky.")
    assert task.wait().status.input_requests[0].kind == v1.InputKind.INPUT_KIND_BUDGET
    assert task.allow_hosts(["Docs.test"]).allowed_hosts == ["docs.test"]
    assert task.set_limits(max_steps=9, max_time=timedelta(minutes=5)).limits.max_time.seconds == 300
    assert task.result() == "All done."
    for output, expected in zip(outputs(task), ["The first.", "yes", "Too risky."], strict=True):
        assert expected in output
    assert task.rate(4, "Fine").feedback.rating == 4


def test_a_canceled_task_is_an_error_that_can_be_pickled(client, job):
    task = client.submit(job(ASK))
    task.resume()
    task.cancel()
    with pytest.raises(cuebus.TaskFailedError, match="ended as canceled") as raised:
        task.result()
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.task.id) == (str(raised.value), task.id)
    task.delete()
    with pytest.raises(cuebus.ApiError) as refused:
        task.get()
    assert refused.value.code == grpc.StatusCode.NOT_FOUND


def test_a_repeated_request_id_gives_the_same_task(client, job):
    name = str(uuid.uuid4())
    options = {"request_id": name, "metadata": {"batch": name}, "files": {"in/a.txt": b"a"}}
    text = job(shell("cat in/a.txt"))
    first, second = client.submit(text, **options), client.submit(text, **options)
    assert [task.id for task in client.list_tasks(metadata={"batch": name})] == [first.id] == [second.id]
    assert [[task.id for task in client.list_tasks(ids=ids)] for ids in ([first.id], [])] == [[first.id], []]
    assert outputs(first) == ["a"]


def test_a_refusal_that_races_with_the_upload_keeps_its_cause(connect):
    stranger = connect(api_key="wrong")
    files = {f"file{index}": b"a" for index in range(50)} | {"large": bytes(20_000_000)}
    for _ in range(40):
        with pytest.raises(cuebus.ApiError, match="key") as raised:
            stranger.submit("Hello", files=files)
        assert raised.value.code == grpc.StatusCode.UNAUTHENTICATED


def test_a_cancelled_upload_leaves_no_task(client, loop, tmp_path, monkeypatch):
    is_reading, may_go_on = threading.Event(), threading.Event()

    def hold(*_):
        is_reading.set()
        may_go_on.wait()
        return io.BytesIO(b"x")

    async def submit_and_cancel():
        async with cuebus.AsyncClient() as own:
            submitting = asyncio.create_task(own.submit("Hello", files=[tmp_path / "slow"], metadata=metadata))
            await asyncio.to_thread(is_reading.wait)
            submitting.cancel()
            with pytest.raises(asyncio.CancelledError):
                await submitting
            may_go_on.set()
            await own.submit("Hello", files={"a": b"a"}, metadata=metadata)

    (tmp_path / "slow").write_text("x")
    metadata = {"batch": str(uuid.uuid4())}
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", hold)
        loop.run_until_complete(submit_and_cancel())
    assert len(list(client.list_tasks(metadata=metadata))) == 1


def test_refusals_name_their_cause(client):
    with pytest.raises(cuebus.ApiError, match="leads out") as raised:
        client.submit("Hello", files={"../a": b""})
    assert raised.value.reason == "BAD_UPLOAD_PATH"
    with pytest.raises(cuebus.ApiError) as raised:
        client.submit(" ")
    assert raised.value.code == grpc.StatusCode.INVALID_ARGUMENT


def test_a_file_that_cannot_be_read_leaves_no_task(client, tmp_path, monkeypatch):
    def refuse(path, *_):
        raise PermissionError(13, "Permission denied", str(path))

    (tmp_path / "secret").write_text("x")
    metadata = {"batch": str(uuid.uuid4())}
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refuse)
        with pytest.raises(PermissionError, match="secret"):
            client.submit("Hello", files={"first": b"1", "second": tmp_path / "secret"}, metadata=metadata)
    assert list(client.list_tasks(metadata=metadata)) == []


def test_an_address_that_never_answered_is_an_error_without_retries(connect):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(cuebus.ApiError, match=f"No answer from the cuebus gateway at {address}"):
            connect(address, reconnect_for=1e9).submit("Hello")


def test_tls_checks_the_certificate(connect):
    url = os.environ["TEST_TLS_URL"]
    trusting = connect(url, tls=cuebus.Tls(ca=os.environ["TEST_TLS_CA"]))
    assert trusting.call(v1.GetTenantRequest(), v1.GetTenantResponse).tenant.id == "default"
    with pytest.raises(cuebus.ApiError, match=r"(?i)certificate"):
        connect(f"https://{url}").call(v1.GetTenantRequest(), v1.GetTenantResponse)


def test_a_rate_limit_says_how_long_to_wait(client, connect):
    tenant = uuid.uuid4().hex
    key = client.call(v1.CreateKeyRequest(tenant_id=tenant), v1.CreateKeyResponse).secret
    limits = v1.TenantLimits(max_requests_per_minute=1)
    client.call(v1.UpdateTenantRequest(tenant_id=tenant, limits=limits), v1.UpdateTenantResponse)
    limited = connect(api_key=key, reconnect_for=0)
    with pytest.raises(cuebus.ApiError) as raised:
        [list(limited.list_tasks()) for _ in range(20)]
    assert raised.value.reason == "RATE_LIMITED"
    assert raised.value.retry_after > 0


def test_a_spending_cap_is_set_seen_and_lifted(client, connect):
    tenant = uuid.uuid4().hex
    own = connect(api_key=client.call(v1.CreateKeyRequest(tenant_id=tenant), v1.CreateKeyResponse).secret)
    which = {"scope": v1.CapScope.CAP_SCOPE_TENANT, "period": v1.CapPeriod.CAP_PERIOD_DAY}
    client.set_caps([v1.SpendCap(**which, usd=0)], tenant_id=tenant)
    assert [balance.left_usd for balance in own.list_caps()] == [0]
    with pytest.raises(cuebus.ApiError) as raised:
        own.submit("Hello.")
    assert raised.value.reason == "SPEND_CAP_REACHED"
    assert raised.value.retry_after > 0
    assert client.set_caps([v1.SpendCap(**which)], tenant_id=tenant) == []


def test_any_rpc_can_be_called(client, job):
    task = client.submit(job(answer="Hello."))
    items = list(task.watch())
    assert items[-1].status_changed.status.state == v1.TaskState.TASK_STATE_COMPLETED
    assert client.call(v1.ExplainTaskRequest(task_id=task.id), v1.ExplainTaskResponse).agent.steps == 1
    parts = client.stream(v1.ReadArtifactRequest(task_id=task.id, artifact_id="answer"), v1.ReadArtifactResponse)
    assert [part.data for part in parts] == [b"Hello."]
    document = v1.AddDocumentRequest(source="a.txt", data=b"Some words.")
    assert client.call(document, v1.AddDocumentResponse).document.size_bytes == 11


def test_a_closed_client_says_so(client):
    client.close()
    with pytest.raises(cuebus.CuebusError, match="closed"):
        client.task("any").get()
