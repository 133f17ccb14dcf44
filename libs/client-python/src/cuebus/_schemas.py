"""Where the JSON Schema that pydantic writes would not do. It imports pydantic, so import it only where it is used."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

_DAY, _TIME = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d(:\d\d(\.\d+)?)?"


class Schemas(GenerateJsonSchema):
    """The formats `time` and `date-time` demand a time zone, which a naive value must not have."""

    def time_schema(self, schema: core_schema.TimeSchema) -> JsonSchemaValue:
        if schema.get("tz_constraint") == "aware":
            return super().time_schema(schema)
        return {"type": "string", "pattern": rf"^{_TIME}(Z|[+-]\d\d:\d\d)?$"}

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> JsonSchemaValue:
        if schema.get("tz_constraint") != "naive":
            return super().datetime_schema(schema)
        return {"type": "string", "pattern": f"^{_DAY}T{_TIME}$"}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """JSON has no `math.inf`. Such a default still applies, and is not shown."""
        described: dict[str, Any] = super().default_schema(schema)
        try:
            json.dumps(described.get("default"), allow_nan=False)
        except ValueError:
            del described["default"]
        return described
