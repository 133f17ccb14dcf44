"""Typed results. Pydantic takes a while to import, so it is loaded only for a task that has a type."""

from typing import Any, TypeVar, cast

from cuebus._errors import ResultError

T = TypeVar("T")


def schema_of(output: type[Any]) -> dict[str, Any]:
    from pydantic import TypeAdapter

    from cuebus._schemas import Schemas

    return TypeAdapter(output).json_schema(schema_generator=Schemas)


def parse_result(task_id: str, text: str, output: type[T]) -> T:
    if output is str:
        return cast(T, text)
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(output).validate_json(text)
    except ValidationError as error:
        raise ResultError(task_id, text, str(error)) from error
