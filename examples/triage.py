"""Sorts support tickets side by side. The tasks share their instructions, and so the provider's cache."""

import asyncio
from pathlib import Path
from typing import Literal

import cuebus
from pydantic import BaseModel

POLICY = "You sort a shop's support tickets. A ticket is urgent if money was lost or customers cannot order."


class Verdict(BaseModel):
    team: Literal["billing", "shipping", "engineering"]
    urgent: bool
    summary: str


async def triage(client: cuebus.AsyncClient, ticket: bytes) -> Verdict:
    files = {"ticket.txt": ticket}
    task = await client.submit("Triage ticket.txt.", files=files, instructions=POLICY, output=Verdict, unattended=True)
    return await task.result()


async def main() -> None:
    tickets = Path("tickets.txt").read_bytes().splitlines()
    async with cuebus.AsyncClient() as client:
        verdicts = await asyncio.gather(*(triage(client, ticket) for ticket in tickets))
    for number, verdict in enumerate(verdicts, 1):
        print(f"{number}: {verdict.team}, {'urgent' if verdict.urgent else 'routine'}: {verdict.summary}")


asyncio.run(main())
