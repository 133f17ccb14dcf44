import datetime

from cuebus.v1 import message_pb2 as _message_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TaskState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TASK_STATE_UNSPECIFIED: _ClassVar[TaskState]
    TASK_STATE_SUBMITTED: _ClassVar[TaskState]
    TASK_STATE_WORKING: _ClassVar[TaskState]
    TASK_STATE_COMPLETED: _ClassVar[TaskState]
    TASK_STATE_FAILED: _ClassVar[TaskState]
    TASK_STATE_CANCELED: _ClassVar[TaskState]
    TASK_STATE_INPUT_REQUIRED: _ClassVar[TaskState]
    TASK_STATE_REJECTED: _ClassVar[TaskState]
    TASK_STATE_AUTH_REQUIRED: _ClassVar[TaskState]

class ApprovalPolicy(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    APPROVAL_POLICY_UNSPECIFIED: _ClassVar[ApprovalPolicy]
    APPROVAL_POLICY_NEVER: _ClassVar[ApprovalPolicy]
    APPROVAL_POLICY_WRITES: _ClassVar[ApprovalPolicy]
    APPROVAL_POLICY_ALWAYS: _ClassVar[ApprovalPolicy]

class CompactionPolicy(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    COMPACTION_POLICY_UNSPECIFIED: _ClassVar[CompactionPolicy]
    COMPACTION_POLICY_ECONOMY: _ClassVar[CompactionPolicy]
    COMPACTION_POLICY_THRESHOLD: _ClassVar[CompactionPolicy]

class InputKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    INPUT_KIND_UNSPECIFIED: _ClassVar[InputKind]
    INPUT_KIND_QUESTION: _ClassVar[InputKind]
    INPUT_KIND_APPROVAL: _ClassVar[InputKind]
    INPUT_KIND_BUDGET: _ClassVar[InputKind]
    INPUT_KIND_PROVIDER: _ClassVar[InputKind]
    INPUT_KIND_LOOP: _ClassVar[InputKind]
    INPUT_KIND_RESTORE: _ClassVar[InputKind]
    INPUT_KIND_TOOL: _ClassVar[InputKind]
    INPUT_KIND_CAP: _ClassVar[InputKind]

class Decision(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DECISION_UNSPECIFIED: _ClassVar[Decision]
    DECISION_APPROVED: _ClassVar[Decision]
    DECISION_DENIED: _ClassVar[Decision]
    DECISION_ANSWERED: _ClassVar[Decision]
    DECISION_UNATTENDED: _ClassVar[Decision]
    DECISION_EXPIRED: _ClassVar[Decision]

class PlanStepState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PLAN_STEP_STATE_UNSPECIFIED: _ClassVar[PlanStepState]
    PLAN_STEP_STATE_PENDING: _ClassVar[PlanStepState]
    PLAN_STEP_STATE_RUNNING: _ClassVar[PlanStepState]
    PLAN_STEP_STATE_DONE: _ClassVar[PlanStepState]
    PLAN_STEP_STATE_FAILED: _ClassVar[PlanStepState]
    PLAN_STEP_STATE_CANCELED: _ClassVar[PlanStepState]
TASK_STATE_UNSPECIFIED: TaskState
TASK_STATE_SUBMITTED: TaskState
TASK_STATE_WORKING: TaskState
TASK_STATE_COMPLETED: TaskState
TASK_STATE_FAILED: TaskState
TASK_STATE_CANCELED: TaskState
TASK_STATE_INPUT_REQUIRED: TaskState
TASK_STATE_REJECTED: TaskState
TASK_STATE_AUTH_REQUIRED: TaskState
APPROVAL_POLICY_UNSPECIFIED: ApprovalPolicy
APPROVAL_POLICY_NEVER: ApprovalPolicy
APPROVAL_POLICY_WRITES: ApprovalPolicy
APPROVAL_POLICY_ALWAYS: ApprovalPolicy
COMPACTION_POLICY_UNSPECIFIED: CompactionPolicy
COMPACTION_POLICY_ECONOMY: CompactionPolicy
COMPACTION_POLICY_THRESHOLD: CompactionPolicy
INPUT_KIND_UNSPECIFIED: InputKind
INPUT_KIND_QUESTION: InputKind
INPUT_KIND_APPROVAL: InputKind
INPUT_KIND_BUDGET: InputKind
INPUT_KIND_PROVIDER: InputKind
INPUT_KIND_LOOP: InputKind
INPUT_KIND_RESTORE: InputKind
INPUT_KIND_TOOL: InputKind
INPUT_KIND_CAP: InputKind
DECISION_UNSPECIFIED: Decision
DECISION_APPROVED: Decision
DECISION_DENIED: Decision
DECISION_ANSWERED: Decision
DECISION_UNATTENDED: Decision
DECISION_EXPIRED: Decision
PLAN_STEP_STATE_UNSPECIFIED: PlanStepState
PLAN_STEP_STATE_PENDING: PlanStepState
PLAN_STEP_STATE_RUNNING: PlanStepState
PLAN_STEP_STATE_DONE: PlanStepState
PLAN_STEP_STATE_FAILED: PlanStepState
PLAN_STEP_STATE_CANCELED: PlanStepState

class Task(_message.Message):
    __slots__ = ("id", "context_id", "status", "title", "config", "limits", "usage", "steps", "artifacts", "plan", "metadata", "continued_task_id", "create_time", "update_time", "last_cursor", "feedback", "allowed_hosts", "recent_cursor")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    CONTINUED_TASK_ID_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    LAST_CURSOR_FIELD_NUMBER: _ClassVar[int]
    FEEDBACK_FIELD_NUMBER: _ClassVar[int]
    ALLOWED_HOSTS_FIELD_NUMBER: _ClassVar[int]
    RECENT_CURSOR_FIELD_NUMBER: _ClassVar[int]
    id: str
    context_id: str
    status: TaskStatus
    title: str
    config: TaskConfig
    limits: Limits
    usage: Usage
    steps: int
    artifacts: _containers.RepeatedCompositeFieldContainer[_message_pb2.Artifact]
    plan: Plan
    metadata: _containers.ScalarMap[str, str]
    continued_task_id: str
    create_time: _timestamp_pb2.Timestamp
    update_time: _timestamp_pb2.Timestamp
    last_cursor: str
    feedback: Feedback
    allowed_hosts: _containers.RepeatedScalarFieldContainer[str]
    recent_cursor: str
    def __init__(self, id: _Optional[str] = ..., context_id: _Optional[str] = ..., status: _Optional[_Union[TaskStatus, _Mapping]] = ..., title: _Optional[str] = ..., config: _Optional[_Union[TaskConfig, _Mapping]] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., usage: _Optional[_Union[Usage, _Mapping]] = ..., steps: _Optional[int] = ..., artifacts: _Optional[_Iterable[_Union[_message_pb2.Artifact, _Mapping]]] = ..., plan: _Optional[_Union[Plan, _Mapping]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., continued_task_id: _Optional[str] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., update_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., last_cursor: _Optional[str] = ..., feedback: _Optional[_Union[Feedback, _Mapping]] = ..., allowed_hosts: _Optional[_Iterable[str]] = ..., recent_cursor: _Optional[str] = ...) -> None: ...

class Feedback(_message.Message):
    __slots__ = ("rating", "comment", "update_time")
    RATING_FIELD_NUMBER: _ClassVar[int]
    COMMENT_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    rating: int
    comment: str
    update_time: _timestamp_pb2.Timestamp
    def __init__(self, rating: _Optional[int] = ..., comment: _Optional[str] = ..., update_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class TaskStatus(_message.Message):
    __slots__ = ("state", "reason", "message", "update_time", "input_requests")
    STATE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    INPUT_REQUESTS_FIELD_NUMBER: _ClassVar[int]
    state: TaskState
    reason: str
    message: _message_pb2.Message
    update_time: _timestamp_pb2.Timestamp
    input_requests: _containers.RepeatedCompositeFieldContainer[InputRequest]
    def __init__(self, state: _Optional[_Union[TaskState, str]] = ..., reason: _Optional[str] = ..., message: _Optional[_Union[_message_pb2.Message, _Mapping]] = ..., update_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., input_requests: _Optional[_Iterable[_Union[InputRequest, _Mapping]]] = ...) -> None: ...

class TaskConfig(_message.Message):
    __slots__ = ("agent", "model", "instructions", "output_schema", "limits", "approval", "allow", "unattended", "compaction", "context_limit", "allow_hosts", "user", "review", "output_schema_json", "tools", "model_is_default", "environment", "setup")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTIONS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_SCHEMA_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_FIELD_NUMBER: _ClassVar[int]
    ALLOW_FIELD_NUMBER: _ClassVar[int]
    UNATTENDED_FIELD_NUMBER: _ClassVar[int]
    COMPACTION_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_LIMIT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_HOSTS_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_SCHEMA_JSON_FIELD_NUMBER: _ClassVar[int]
    TOOLS_FIELD_NUMBER: _ClassVar[int]
    MODEL_IS_DEFAULT_FIELD_NUMBER: _ClassVar[int]
    ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    SETUP_FIELD_NUMBER: _ClassVar[int]
    agent: str
    model: str
    instructions: str
    output_schema: _struct_pb2.Struct
    limits: Limits
    approval: ApprovalPolicy
    allow: _containers.RepeatedScalarFieldContainer[str]
    unattended: bool
    compaction: CompactionPolicy
    context_limit: int
    allow_hosts: _containers.RepeatedScalarFieldContainer[str]
    user: str
    review: bool
    output_schema_json: str
    tools: _containers.RepeatedCompositeFieldContainer[Tool]
    model_is_default: bool
    environment: str
    setup: str
    def __init__(self, agent: _Optional[str] = ..., model: _Optional[str] = ..., instructions: _Optional[str] = ..., output_schema: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., approval: _Optional[_Union[ApprovalPolicy, str]] = ..., allow: _Optional[_Iterable[str]] = ..., unattended: bool = ..., compaction: _Optional[_Union[CompactionPolicy, str]] = ..., context_limit: _Optional[int] = ..., allow_hosts: _Optional[_Iterable[str]] = ..., user: _Optional[str] = ..., review: bool = ..., output_schema_json: _Optional[str] = ..., tools: _Optional[_Iterable[_Union[Tool, _Mapping]]] = ..., model_is_default: bool = ..., environment: _Optional[str] = ..., setup: _Optional[str] = ...) -> None: ...

class Tool(_message.Message):
    __slots__ = ("name", "description", "input_schema", "timeout", "read_only", "input_schema_json")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    INPUT_SCHEMA_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    INPUT_SCHEMA_JSON_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    input_schema: _struct_pb2.Struct
    timeout: _duration_pb2.Duration
    read_only: bool
    input_schema_json: str
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., input_schema: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., timeout: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., read_only: bool = ..., input_schema_json: _Optional[str] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("max_steps", "max_tokens", "max_cost_usd", "max_time", "unlimited_steps", "unlimited_tokens", "unlimited_cost", "unlimited_time")
    MAX_STEPS_FIELD_NUMBER: _ClassVar[int]
    MAX_TOKENS_FIELD_NUMBER: _ClassVar[int]
    MAX_COST_USD_FIELD_NUMBER: _ClassVar[int]
    MAX_TIME_FIELD_NUMBER: _ClassVar[int]
    UNLIMITED_STEPS_FIELD_NUMBER: _ClassVar[int]
    UNLIMITED_TOKENS_FIELD_NUMBER: _ClassVar[int]
    UNLIMITED_COST_FIELD_NUMBER: _ClassVar[int]
    UNLIMITED_TIME_FIELD_NUMBER: _ClassVar[int]
    max_steps: int
    max_tokens: int
    max_cost_usd: float
    max_time: _duration_pb2.Duration
    unlimited_steps: bool
    unlimited_tokens: bool
    unlimited_cost: bool
    unlimited_time: bool
    def __init__(self, max_steps: _Optional[int] = ..., max_tokens: _Optional[int] = ..., max_cost_usd: _Optional[float] = ..., max_time: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., unlimited_steps: bool = ..., unlimited_tokens: bool = ..., unlimited_cost: bool = ..., unlimited_time: bool = ...) -> None: ...

class Usage(_message.Message):
    __slots__ = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "reasoning_tokens", "cost_usd")
    INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    CACHE_READ_TOKENS_FIELD_NUMBER: _ClassVar[int]
    CACHE_WRITE_TOKENS_FIELD_NUMBER: _ClassVar[int]
    REASONING_TOKENS_FIELD_NUMBER: _ClassVar[int]
    COST_USD_FIELD_NUMBER: _ClassVar[int]
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    reasoning_tokens: int
    cost_usd: float
    def __init__(self, input_tokens: _Optional[int] = ..., output_tokens: _Optional[int] = ..., cache_read_tokens: _Optional[int] = ..., cache_write_tokens: _Optional[int] = ..., reasoning_tokens: _Optional[int] = ..., cost_usd: _Optional[float] = ...) -> None: ...

class InputRequest(_message.Message):
    __slots__ = ("id", "kind", "agent_id", "text", "tool_call", "create_time", "permission", "truncated", "deadline", "idempotency_key", "body_artifact_id")
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    AGENT_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TOOL_CALL_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    PERMISSION_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    IDEMPOTENCY_KEY_FIELD_NUMBER: _ClassVar[int]
    BODY_ARTIFACT_ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    kind: InputKind
    agent_id: str
    text: str
    tool_call: ToolCall
    create_time: _timestamp_pb2.Timestamp
    permission: Permission
    truncated: bool
    deadline: _timestamp_pb2.Timestamp
    idempotency_key: str
    body_artifact_id: str
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[_Union[InputKind, str]] = ..., agent_id: _Optional[str] = ..., text: _Optional[str] = ..., tool_call: _Optional[_Union[ToolCall, _Mapping]] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., permission: _Optional[_Union[Permission, _Mapping]] = ..., truncated: bool = ..., deadline: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., idempotency_key: _Optional[str] = ..., body_artifact_id: _Optional[str] = ...) -> None: ...

class Permission(_message.Message):
    __slots__ = ("kind", "target", "once", "grantable", "own_credential")
    KIND_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    ONCE_FIELD_NUMBER: _ClassVar[int]
    GRANTABLE_FIELD_NUMBER: _ClassVar[int]
    OWN_CREDENTIAL_FIELD_NUMBER: _ClassVar[int]
    kind: str
    target: str
    once: bool
    grantable: bool
    own_credential: bool
    def __init__(self, kind: _Optional[str] = ..., target: _Optional[str] = ..., once: bool = ..., grantable: bool = ..., own_credential: bool = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("decision", "text", "is_error", "files", "from_tool", "for_task")
    DECISION_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    IS_ERROR_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    FROM_TOOL_FIELD_NUMBER: _ClassVar[int]
    FOR_TASK_FIELD_NUMBER: _ClassVar[int]
    decision: Decision
    text: str
    is_error: bool
    files: _containers.RepeatedCompositeFieldContainer[AnswerFile]
    from_tool: bool
    for_task: bool
    def __init__(self, decision: _Optional[_Union[Decision, str]] = ..., text: _Optional[str] = ..., is_error: bool = ..., files: _Optional[_Iterable[_Union[AnswerFile, _Mapping]]] = ..., from_tool: bool = ..., for_task: bool = ...) -> None: ...

class AnswerFile(_message.Message):
    __slots__ = ("path", "content")
    PATH_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    path: str
    content: bytes
    def __init__(self, path: _Optional[str] = ..., content: _Optional[bytes] = ...) -> None: ...

class ToolCall(_message.Message):
    __slots__ = ("id", "name", "arguments", "truncated")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    arguments: str
    truncated: bool
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., arguments: _Optional[str] = ..., truncated: bool = ...) -> None: ...

class Plan(_message.Message):
    __slots__ = ("steps",)
    STEPS_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[PlanStep]
    def __init__(self, steps: _Optional[_Iterable[_Union[PlanStep, _Mapping]]] = ...) -> None: ...

class PlanStep(_message.Message):
    __slots__ = ("id", "title", "depends_on", "state")
    ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DEPENDS_ON_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    id: str
    title: str
    depends_on: _containers.RepeatedScalarFieldContainer[str]
    state: PlanStepState
    def __init__(self, id: _Optional[str] = ..., title: _Optional[str] = ..., depends_on: _Optional[_Iterable[str]] = ..., state: _Optional[_Union[PlanStepState, str]] = ...) -> None: ...
