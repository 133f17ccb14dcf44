import datetime

from cuebus.v1 import event_pb2 as _event_pb2
from cuebus.v1 import task_pb2 as _task_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AgentExplanation(_message.Message):
    __slots__ = ("agent", "steps", "usage", "saved_by_caching", "saved_by_compaction", "fork", "assumed_cost_usd")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    SAVED_BY_CACHING_FIELD_NUMBER: _ClassVar[int]
    SAVED_BY_COMPACTION_FIELD_NUMBER: _ClassVar[int]
    FORK_FIELD_NUMBER: _ClassVar[int]
    ASSUMED_COST_USD_FIELD_NUMBER: _ClassVar[int]
    agent: _event_pb2.Agent
    steps: int
    usage: _task_pb2.Usage
    saved_by_caching: Saving
    saved_by_compaction: Saving
    fork: Fork
    assumed_cost_usd: float
    def __init__(self, agent: _Optional[_Union[_event_pb2.Agent, _Mapping]] = ..., steps: _Optional[int] = ..., usage: _Optional[_Union[_task_pb2.Usage, _Mapping]] = ..., saved_by_caching: _Optional[_Union[Saving, _Mapping]] = ..., saved_by_compaction: _Optional[_Union[Saving, _Mapping]] = ..., fork: _Optional[_Union[Fork, _Mapping]] = ..., assumed_cost_usd: _Optional[float] = ...) -> None: ...

class Fork(_message.Message):
    __slots__ = ("task_id", "agent_id", "after_step")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_STEP_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    agent_id: str
    after_step: int
    def __init__(self, task_id: _Optional[str] = ..., agent_id: _Optional[str] = ..., after_step: _Optional[int] = ...) -> None: ...

class Saving(_message.Message):
    __slots__ = ("tokens", "cost_usd")
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    COST_USD_FIELD_NUMBER: _ClassVar[int]
    tokens: int
    cost_usd: float
    def __init__(self, tokens: _Optional[int] = ..., cost_usd: _Optional[float] = ...) -> None: ...

class StepExplanation(_message.Message):
    __slots__ = ("step", "create_time", "model", "usage", "miss")
    STEP_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    MISS_FIELD_NUMBER: _ClassVar[int]
    step: int
    create_time: _timestamp_pb2.Timestamp
    model: str
    usage: _task_pb2.Usage
    miss: CacheMiss
    def __init__(self, step: _Optional[int] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., model: _Optional[str] = ..., usage: _Optional[_Union[_task_pb2.Usage, _Mapping]] = ..., miss: _Optional[_Union[CacheMiss, _Mapping]] = ...) -> None: ...

class CacheMiss(_message.Message):
    __slots__ = ("cause", "text", "missed_tokens", "first_change")
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    MISSED_TOKENS_FIELD_NUMBER: _ClassVar[int]
    FIRST_CHANGE_FIELD_NUMBER: _ClassVar[int]
    cause: str
    text: str
    missed_tokens: int
    first_change: ChangedMessage
    def __init__(self, cause: _Optional[str] = ..., text: _Optional[str] = ..., missed_tokens: _Optional[int] = ..., first_change: _Optional[_Union[ChangedMessage, _Mapping]] = ...) -> None: ...

class ChangedMessage(_message.Message):
    __slots__ = ("index", "role", "excerpt")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    EXCERPT_FIELD_NUMBER: _ClassVar[int]
    index: int
    role: str
    excerpt: str
    def __init__(self, index: _Optional[int] = ..., role: _Optional[str] = ..., excerpt: _Optional[str] = ...) -> None: ...

class SideCall(_message.Message):
    __slots__ = ("purpose", "create_time", "after_step", "usage")
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    AFTER_STEP_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    purpose: str
    create_time: _timestamp_pb2.Timestamp
    after_step: int
    usage: _task_pb2.Usage
    def __init__(self, purpose: _Optional[str] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., after_step: _Optional[int] = ..., usage: _Optional[_Union[_task_pb2.Usage, _Mapping]] = ...) -> None: ...

class Reduction(_message.Message):
    __slots__ = ("reduced", "create_time", "after_step")
    REDUCED_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    AFTER_STEP_FIELD_NUMBER: _ClassVar[int]
    reduced: _event_pb2.ContextReduced
    create_time: _timestamp_pb2.Timestamp
    after_step: int
    def __init__(self, reduced: _Optional[_Union[_event_pb2.ContextReduced, _Mapping]] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., after_step: _Optional[int] = ...) -> None: ...

class Recovery(_message.Message):
    __slots__ = ("recovered", "create_time", "after_step")
    RECOVERED_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    AFTER_STEP_FIELD_NUMBER: _ClassVar[int]
    recovered: _event_pb2.Recovered
    create_time: _timestamp_pb2.Timestamp
    after_step: int
    def __init__(self, recovered: _Optional[_Union[_event_pb2.Recovered, _Mapping]] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., after_step: _Optional[int] = ...) -> None: ...

class Takeover(_message.Message):
    __slots__ = ("create_time", "after_step", "handed_over")
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    AFTER_STEP_FIELD_NUMBER: _ClassVar[int]
    HANDED_OVER_FIELD_NUMBER: _ClassVar[int]
    create_time: _timestamp_pb2.Timestamp
    after_step: int
    handed_over: bool
    def __init__(self, create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., after_step: _Optional[int] = ..., handed_over: bool = ...) -> None: ...

class PromptFunction(_message.Message):
    __slots__ = ("name", "description", "parameters")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    parameters: str
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., parameters: _Optional[str] = ...) -> None: ...

class PromptMessage(_message.Message):
    __slots__ = ("index", "role", "text", "tool_calls", "tool_call_id", "is_error", "images", "provider_items", "stale", "cache_breakpoint", "artifact_id")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TOOL_CALLS_FIELD_NUMBER: _ClassVar[int]
    TOOL_CALL_ID_FIELD_NUMBER: _ClassVar[int]
    IS_ERROR_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    PROVIDER_ITEMS_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    CACHE_BREAKPOINT_FIELD_NUMBER: _ClassVar[int]
    ARTIFACT_ID_FIELD_NUMBER: _ClassVar[int]
    index: int
    role: str
    text: str
    tool_calls: _containers.RepeatedCompositeFieldContainer[_task_pb2.ToolCall]
    tool_call_id: str
    is_error: bool
    images: _containers.RepeatedCompositeFieldContainer[PromptImage]
    provider_items: str
    stale: bool
    cache_breakpoint: bool
    artifact_id: str
    def __init__(self, index: _Optional[int] = ..., role: _Optional[str] = ..., text: _Optional[str] = ..., tool_calls: _Optional[_Iterable[_Union[_task_pb2.ToolCall, _Mapping]]] = ..., tool_call_id: _Optional[str] = ..., is_error: bool = ..., images: _Optional[_Iterable[_Union[PromptImage, _Mapping]]] = ..., provider_items: _Optional[str] = ..., stale: bool = ..., cache_breakpoint: bool = ..., artifact_id: _Optional[str] = ...) -> None: ...

class PromptImage(_message.Message):
    __slots__ = ("media_type", "data")
    MEDIA_TYPE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    media_type: str
    data: bytes
    def __init__(self, media_type: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class PromptChange(_message.Message):
    __slots__ = ("shared_messages", "previous_messages", "functions_changed", "replaced")
    SHARED_MESSAGES_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_MESSAGES_FIELD_NUMBER: _ClassVar[int]
    FUNCTIONS_CHANGED_FIELD_NUMBER: _ClassVar[int]
    REPLACED_FIELD_NUMBER: _ClassVar[int]
    shared_messages: int
    previous_messages: int
    functions_changed: bool
    replaced: PromptMessage
    def __init__(self, shared_messages: _Optional[int] = ..., previous_messages: _Optional[int] = ..., functions_changed: bool = ..., replaced: _Optional[_Union[PromptMessage, _Mapping]] = ...) -> None: ...
