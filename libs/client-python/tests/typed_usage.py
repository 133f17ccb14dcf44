"""Never run: mypy checks that a caller gets these types."""

from pathlib import Path

from pydantic import BaseModel
from typing_extensions import assert_type

import cuebus
from cuebus import v1


class Report(BaseModel):
    errors: int


def show(sent: cuebus.Sent) -> None:
    print(sent.stayed)


def blocking(client: cuebus.Client) -> None:
    assert_type(client.submit("Count", files=["a.log"], max_steps=5).result(), str)
    assert_type(client.submit("Count", output=Report).result(), Report)
    assert_type(client.task("id", output=list[Report]).result(), list[Report])
    assert_type(next(client.task("id").events()), v1.Event)
    assert_type(client.call(v1.GetTenantRequest(), v1.GetTenantResponse), v1.GetTenantResponse)
    task = client.submit("Fix", files=".", exclude=["docs"], on_sent=show)
    assert_type(task.apply(), cuebus.Applied)
    assert_type(task.download("out"), list[Path])
    client.submit("Count", approval="sometimes")  # type: ignore[call-overload]


async def with_asyncio(client: cuebus.AsyncClient) -> None:
    task = await client.submit("Count", output=Report)
    assert_type(await task.result(), Report)
    assert_type(await task.apply(Path("repo")), cuebus.Applied)
    assert_type(await anext(task.watch()), v1.Event | v1.Delta)


@cuebus.tool(read_only=True)
def count(path: str) -> int:
    return len(path)


def with_tools(client: cuebus.Client) -> None:
    assert_type(count("a.log"), int)
    assert_type(client.submit("Count", tools=[count, show]).result(), str)
    assert_type(client.task("id", output=Report, tools=[count]).result(), Report)
