from collections.abc import Iterable, Mapping
from typing import Any

from cuebus import v1

_ROLES = {"user": v1.Role.ROLE_USER, "assistant": v1.Role.ROLE_AGENT}

History = Iterable[Mapping[str, Any]]
"""Messages as chat APIs have them: a `role` of "user" or "assistant", and a `content` of text or of text parts."""


def history_of(history: History) -> list[v1.Message]:
    return [_message(f"Message {number} of the history", message) for number, message in enumerate(history, 1)]


def _message(name: str, message: object) -> v1.Message:
    if not isinstance(message, Mapping) or message.get("role") not in _ROLES:
        raise ValueError(f'{name} needs the role "user" or "assistant". A system message belongs in the instructions.')
    content = message.get("content")
    parts = content if isinstance(content, list) else [{"text": content}]
    if not all(isinstance(part, Mapping) and isinstance(part.get("text"), str) for part in parts):
        raise ValueError(f"{name} needs text as its content, and nothing else.")
    return v1.Message(role=_ROLES[message["role"]], parts=[v1.Part(text=part["text"]) for part in parts])
