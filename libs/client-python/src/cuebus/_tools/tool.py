import inspect
import json
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Generic, ParamSpec, TypeVar, overload

from typing_extensions import TypedDict, Unpack

from cuebus import v1
from cuebus._text import encodable
from cuebus._tools.parameters import Parameters

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class ToolContext:
    """A tool gets this in any parameter that has it as its type. The model does not see that parameter."""

    task_id: str
    idempotency_key: str
    """The same whenever this call is run, in any process, and no other call's."""
    deadline: datetime
    cancelled: threading.Event = field(default_factory=threading.Event)
    """Set once no result is wanted any more. An async tool is cancelled too."""


@dataclass(frozen=True)
class WithFiles:
    """What a tool returns to put files in the task's workspace, each under its path there."""

    result: object
    files: Mapping[str, str | bytes]


class ToolOptions(TypedDict, total=False):
    name: str
    description: str
    read_only: bool
    timeout: timedelta | float


class Tool(Generic[P, R]):
    """A function with what the service is told of it. It can still be called as it was."""

    def __init__(self, function: Callable[P, R], options: ToolOptions) -> None:
        if unknown := sorted(options.keys() - ToolOptions.__optional_keys__):
            raise TypeError(f"Unknown option {unknown[0]!r}. A tool takes name, description, read_only and timeout.")
        if not callable(function):
            raise TypeError(f"A tool must be a function, not {function!r}.")
        named = getattr(function, "func", function)
        self.function = function
        self.name = options.get("name") or getattr(named, "__name__", type(named).__name__)
        self.description = options.get("description") or inspect.getdoc(named) or ""
        self._options = options

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> "Tool[..., R]":
        """On a method, it binds as the method would."""
        return self if instance is None else Tool(self.function.__get__(instance, owner), self._options)

    @cached_property
    def parameters(self) -> Parameters:
        """Read only when it is used, since its annotations may name what is defined after it."""
        return Parameters(self.name, self.function, ToolContext)

    def declared(self) -> v1.Tool:
        # As text, since a Struct would lose the order of the parameters, and with it the provider's cache.
        declared = v1.Tool(
            name=self.name,
            description=self.description,
            input_schema_json=json.dumps(self.parameters.schema),
            read_only=self._options.get("read_only", False),
        )
        if (timeout := self._options.get("timeout")) is not None:
            declared.timeout.FromTimedelta(timeout if isinstance(timeout, timedelta) else timedelta(seconds=timeout))
        return declared


@overload
def tool(function: Callable[P, R], /, **options: Unpack[ToolOptions]) -> Tool[P, R]: ...
@overload
def tool(**options: Unpack[ToolOptions]) -> Callable[[Callable[P, R]], Tool[P, R]]: ...
def tool(function: Callable[..., Any] | None = None, /, **options: Unpack[ToolOptions]) -> object:
    """Gives a function other settings than the defaults: its own name and docstring, not read-only, and 5 minutes."""
    return Tool(function, options) if function else lambda decorated: Tool(decorated, options)


Tools = Iterable[Callable[..., object] | v1.Tool]
"""A `v1.Tool` is only declared, and its calls are for its caller to answer."""


def tools_of(given: Tools) -> list[Tool[..., object] | v1.Tool]:
    return [one if isinstance(one, Tool | v1.Tool) else Tool(one, {}) for one in given]


def answer_of(value: object) -> v1.Answer:
    from pydantic_core import to_json

    result, files = (value.result, value.files) if isinstance(value, WithFiles) else (value, {})
    try:
        text = result if isinstance(result, str) else "" if result is None else to_json(result).decode()
        return v1.Answer(text=encodable(text), files=answer_files(files))
    except (TypeError, ValueError) as error:
        return failure(f"It ran, but its result cannot be sent: {error}")


def answer_files(files: Mapping[str, str | bytes]) -> list[v1.AnswerFile]:
    return [
        v1.AnswerFile(path=str(path), content=content.encode() if isinstance(content, str) else content)
        for path, content in files.items()
    ]


def failure(text: str) -> v1.Answer:
    return v1.Answer(text=encodable(text), is_error=True)
