import asyncio
import json
import math
import threading
from datetime import date, time
from functools import partial
from typing import Annotated

import pytest
from pydantic import BaseModel, Field, NaiveDatetime

import cuebus


class Order(BaseModel):
    id: int
    placed: date


def outputs(task):
    return [event.tool_call_finished.result for event in task.events() if event.HasField("tool_call_finished")]


def test_functions_are_declared_by_their_annotations():
    def find(database, schema: str, _id: Annotated[int, Field(ge=1)], /, context: cuebus.ToolContext, *, key="", n=3):
        """Finds a row."""

    declared = cuebus.tool(partial(find, object(), key="secret"), read_only=True, timeout=1.5).declared()
    assert (declared.name, declared.description, declared.read_only) == ("find", "Finds a row.", True)
    assert declared.timeout.ToMilliseconds() == 1500
    assert json.loads(declared.input_schema_json) == {
        "type": "object",
        "properties": {"schema": {"type": "string"}, "_id": {"type": "integer", "minimum": 1}, "n": {"default": 3}},
        "required": ["schema", "_id"],
        "additionalProperties": False,
    }

    def takes_a_lock(lock: threading.Event): ...

    with pytest.raises(TypeError, match="takes_a_lock has a type that JSON cannot carry"):
        cuebus.tool(takes_a_lock).declared()
    with pytest.raises(TypeError, match=r"cannot take \*\*rest"):
        cuebus.tool(lambda **rest: rest, name="any").declared()


def test_times_without_a_zone_and_an_infinite_default_reach_the_tool(client, job):
    def book(start: NaiveDatetime, end: time, budget: float = math.inf):
        return f"{start} {end} {budget}"

    task = client.submit(job(("book", {"start": "2026-01-02T09:00", "end": "14:30"})), tools=[book])
    assert outputs(task) == ["2026-01-02 09:00:00 14:30:00 inf"]


def test_tools_of_every_sort_run_and_stop_no_wait(client, job):
    def later(order: Order, /) -> Order:
        return Order(id=order.id + 1, placed=order.placed.replace(day=2))

    async def broken():
        await asyncio.sleep(0)
        raise LookupError("No such order.")

    class Desk:
        @cuebus.tool(name="receipt")
        def write(self, context: cuebus.ToolContext):
            return cuebus.WithFiles(None, {"out/key.txt": context.idempotency_key})

    order = json.dumps({"order": {"id": 2**63, "placed": "2026-01-01"}})
    text = job(("later", order), ("broken", {}), ("receipt", {}), ("ask_user", {"question": "More?"}))
    task = client.submit(text, tools=[later, broken, Desk().write])
    with pytest.raises(cuebus.InputRequiredError, match=r"More\?"):
        task.result()
    task.answer("No.")
    assert outputs(task)[:3] == [
        '{"id":9223372036854775809,"placed":"2026-01-02"}',
        "broken failed: LookupError: No such order.",
        "[Saved in the workspace: out/key.txt]\n",
    ]
    assert len(task.read("out/key.txt")) == 32
    assert outputs(client.submit(job(("broken", {})), continue_task_id=task.id))[0].startswith("broken failed")


def test_a_call_runs_once_over_an_outage_and_is_left_to_a_caller_that_attaches(control, job):
    runs, begun, go_on, cancelled = [], threading.Semaphore(0), threading.Event(), threading.Event()

    def pay(n: int, context: cuebus.ToolContext):
        runs.append((n, context.idempotency_key))
        begun.release()
        if len(runs) == 1:
            go_on.wait()
        elif len(runs) == 2 and context.cancelled.wait(60):
            cancelled.set()
        return f"Paid {n}."

    with cuebus.Client() as first:
        task_id = first.submit(job(("pay", {"n": 1}), ("pay", {"n": 2})), tools=[pay]).id
        assert begun.acquire(timeout=60)
        control("/kill")
        go_on.set()
        control("/start")
        assert begun.acquire(timeout=60)
    assert cancelled.wait(60)
    with cuebus.Client() as second:
        assert outputs(second.task(task_id, tools=[pay])) == ["Paid 1.", "Paid 2."]
    assert [n for n, _ in runs] == [1, 2, 2]
    assert runs[0][1] != runs[1][1] == runs[2][1]
