"""A function's parameters as a JSON Schema. Pydantic takes a while to import, so only a task with tools loads it."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args


class Parameters:
    def __init__(self, name: str, function: Callable[..., object], context_type: type) -> None:
        from pydantic import ConfigDict, Field, PydanticUserError, create_model

        from cuebus._schemas import Schemas

        class Untitled(Schemas):
            """A title only repeats its field's name, in every request to the model."""

            def field_title_should_be_set(self, schema: object) -> bool:
                return False

        try:
            self._signature = inspect.signature(function, eval_str=True)
        except NameError as error:
            raise TypeError(f"The annotations of the tool {name} must name what its module has: {error}.") from None
        # A parameter may have a name that a model's field cannot, such as `schema` or `_id`.
        self._fields: dict[str, str] = {}
        self._contexts: list[str] = []
        fields: dict[str, Any] = {}
        bound = getattr(function, "keywords", {})
        for parameter in self._signature.parameters.values():
            hint = Any if parameter.annotation is parameter.empty else parameter.annotation
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                raise TypeError(f"The tool {name} must name each of its parameters, so it cannot take {parameter}.")
            if context_type in (hint, *get_args(hint)):
                self._contexts.append(parameter.name)
            # What `functools.partial` has fixed is neither shown to the model nor its to change.
            elif parameter.name not in bound:
                key = self._fields[parameter.name] = f"field_{len(fields)}"
                default = ... if parameter.default is parameter.empty else parameter.default
                fields[key] = (Annotated[hint, Field(alias=parameter.name)], default)
        try:
            self._model = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)
            self.schema = self._model.model_json_schema(schema_generator=Untitled)
        except PydanticUserError as error:
            raise TypeError(f"A parameter of the tool {name} has a type that JSON cannot carry: {error}") from None
        self.schema.pop("title", None)

    def bind(self, arguments: str, context: object) -> inspect.BoundArguments:
        """Raises ValueError, in words for the model, if they do not fit."""
        from pydantic import ValidationError

        try:
            checked = self._model.model_validate_json(arguments)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            raise ValueError("; ".join(faults)) from None
        bound = self._signature.bind_partial()
        bound.arguments.update({name: getattr(checked, key) for name, key in self._fields.items()})
        bound.arguments.update(dict.fromkeys(self._contexts, context))
        return bound
