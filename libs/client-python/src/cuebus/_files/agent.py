"""An agent's file, or its text, as a request."""

import os
from pathlib import Path

from cuebus import v1
from cuebus._connection import StrPath
from cuebus._errors import CuebusError

# The service's limit, past which there is no use in reading on.
_MAX_KIB = 256


def agent_request(source: StrPath) -> v1.AddAgentRequest:
    """No agent's text fits on one line, so `source` is a path unless it has several."""
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        return v1.AddAgentRequest(markdown=source)
    name = os.fsencode(source).decode(errors="replace")
    with Path(source).expanduser().open("rb") as file:
        content = file.read(_MAX_KIB * 1024 + 1)
    if len(content) > _MAX_KIB * 1024:
        raise CuebusError(f"{name}: an agent's file holds at most {_MAX_KIB} KiB.", "BAD_AGENT")
    try:
        # UTF-16 with no byte order mark is valid UTF-8, with zeros.
        return v1.AddAgentRequest(markdown=content.replace(b"\0", b"\xff").decode(), file_name=name)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise CuebusError(f"{name}:{line}: it is not UTF-8 text. Save it as UTF-8.", "BAD_AGENT") from None
