"""Never run: mypy checks that a caller gets these types."""

from pydantic import BaseModel
from typing_extensions import assert_type

import cuebus
from cuebus import v1


class Report(BaseModel):
    errors: int


def blocking(client: cuebus.Client) -> None:
    assert_type(client.submit("Count", files=["a.log"], max_steps=5).result(), str)
    assert_type(client.submit("Count", output=Report).result(), Report)
    assert_type(client.task("id", output=list[Report]).result(), list[Report])
    assert_type(next(client.task("id").events()), v1.Event)
    assert_type(client.call(v1.GetTenantRequest(), v1.GetTenantResponse), v1.GetTenantResponse)
    client.submit("Count", approval="sometimes")  # type: ignore[call-overload]


async def with_asyncio(client: cuebus.AsyncClient) -> None:
    task = await client.submit("Count", output=Report)
    assert_type(await task.result(), Report)
    assert_type(await anext(task.watch()), v1.Event | v1.Delta)
