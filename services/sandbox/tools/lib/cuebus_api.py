"""Calls the task's registered APIs: `call("github", "repos/get", {"owner": "python", "repo": "cpython"})`."""

from __future__ import annotations

import base64
import http.client
import json
import os
import socket
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

__all__ = ["ApiError", "Reply", "call", "request"]


class Reply:
    def __init__(self, status: int, headers: http.client.HTTPMessage, body: bytes) -> None:
        self.status = status
        self.headers = headers
        self.body = body
        self.reason = headers.get("cuebus-reason")
        """Set if the call was refused or could not be made, and the reply is not the API's."""

    @property
    def is_json(self) -> bool:
        return self.headers.get_content_type().endswith(("/json", "+json"))

    @property
    def text(self) -> str:
        return self.body.decode(self.headers.get_content_charset("utf-8"), errors="replace")

    @property
    def data(self) -> Any:
        """Parsed JSON, text or bytes, as its type says."""
        if not self.body:
            return None
        if self.is_json:
            return json.loads(self.body)
        kind = self.headers.get("content-type", "").partition(";")[0].strip()
        return self.text if kind.startswith("text/") or kind.endswith(("json", "jsonl", "xml", "yaml")) else self.body


class ApiError(Exception):
    """The API answered with an error, or the call was refused. `reason` is set only in the second case."""

    def __init__(self, reply: Reply) -> None:
        text = reply.text[:2000].strip()
        super().__init__(text if reply.reason else f"HTTP {reply.status}: {text}")
        self.reply = reply
        self.status = reply.status
        self.reason = reply.reason


def call(api: str, operation: str, arguments: Mapping[str, Any] | None = None, /, **named: Any) -> Any:
    """The reply's data. Arguments are parameters by name, and `body`. Raises ApiError unless the call succeeded."""
    reply = request(api, operation, {**(arguments or {}), **named})
    if reply.status >= 300:
        raise ApiError(reply)
    return reply.data


def request(
    api: str, operation: str, arguments: Mapping[str, Any] | None = None, *, idempotency_key: str | None = None
) -> Reply:
    """The whole reply, whatever its status. In the arguments, `{"$file": PATH}` stands for a file's bytes."""
    command = {"type": "call", "api": api, "operation": operation, "idempotencyKey": idempotency_key}
    return send(command, json.dumps(_with_files(arguments or {}), allow_nan=False).encode())


def send(command: Mapping[str, object], body: bytes = b"") -> Reply:
    given = {name: value for name, value in command.items() if value is not None}
    connection = http.client.HTTPConnection("cuebus")
    connection.sock = socket.socket(socket.AF_UNIX)
    try:
        connection.sock.connect(os.environ["CUEBUS_SOCKET"])
        connection.request("POST", f"/api?{quote(json.dumps(given), safe='')}", body)
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


def _with_files(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [_with_files(item) for item in value]
    if not isinstance(value, Mapping):
        return value
    if "$file" not in value:
        return {name: _with_files(item) for name, item in value.items()}
    rest = dict(value)
    path = str(rest.pop("$file"))
    with open(path, "rb") as file:
        return {"filename": os.path.basename(path), **rest, "$base64": base64.b64encode(file.read()).decode()}
