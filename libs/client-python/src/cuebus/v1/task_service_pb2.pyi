import datetime

from cuebus.v1 import event_pb2 as _event_pb2
from cuebus.v1 import explain_pb2 as _explain_pb2
from cuebus.v1 import file_pb2 as _file_pb2
from cuebus.v1 import message_pb2 as _message_pb2
from cuebus.v1 import task_pb2 as _task_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CreateTaskRequest(_message.Message):
    __slots__ = ("message", "request_id", "config", "metadata", "continue_task_id", "sources", "history")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    CONTINUE_TASK_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    message: _message_pb2.Message
    request_id: str
    config: _task_pb2.TaskConfig
    metadata: _containers.ScalarMap[str, str]
    continue_task_id: str
    sources: _containers.RepeatedCompositeFieldContainer[_file_pb2.FileSource]
    history: _containers.RepeatedCompositeFieldContainer[_message_pb2.Message]
    def __init__(self, message: _Optional[_Union[_message_pb2.Message, _Mapping]] = ..., request_id: _Optional[str] = ..., config: _Optional[_Union[_task_pb2.TaskConfig, _Mapping]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., continue_task_id: _Optional[str] = ..., sources: _Optional[_Iterable[_Union[_file_pb2.FileSource, _Mapping]]] = ..., history: _Optional[_Iterable[_Union[_message_pb2.Message, _Mapping]]] = ...) -> None: ...

class CreateTaskResponse(_message.Message):
    __slots__ = ("task",)
    TASK_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ...) -> None: ...

class CreateTaskWithFilesRequest(_message.Message):
    __slots__ = ("task", "file", "data", "done", "stayed", "repository", "batch")
    TASK_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    STAYED_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    task: CreateTaskRequest
    file: _file_pb2.FileInfo
    data: bytes
    done: bool
    stayed: str
    repository: _file_pb2.Repository
    batch: UploadBatch
    def __init__(self, task: _Optional[_Union[CreateTaskRequest, _Mapping]] = ..., file: _Optional[_Union[_file_pb2.FileInfo, _Mapping]] = ..., data: _Optional[bytes] = ..., done: bool = ..., stayed: _Optional[str] = ..., repository: _Optional[_Union[_file_pb2.Repository, _Mapping]] = ..., batch: _Optional[_Union[UploadBatch, _Mapping]] = ...) -> None: ...

class UploadBatch(_message.Message):
    __slots__ = ("pieces",)
    PIECES_FIELD_NUMBER: _ClassVar[int]
    pieces: _containers.RepeatedCompositeFieldContainer[UploadPiece]
    def __init__(self, pieces: _Optional[_Iterable[_Union[UploadPiece, _Mapping]]] = ...) -> None: ...

class UploadPiece(_message.Message):
    __slots__ = ("file", "data")
    FILE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    file: _file_pb2.FileInfo
    data: bytes
    def __init__(self, file: _Optional[_Union[_file_pb2.FileInfo, _Mapping]] = ..., data: _Optional[bytes] = ...) -> None: ...

class CreateTaskWithFilesResponse(_message.Message):
    __slots__ = ("task", "conflicts")
    TASK_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    conflicts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ..., conflicts: _Optional[_Iterable[str]] = ...) -> None: ...

class GetTaskRequest(_message.Message):
    __slots__ = ("task_id",)
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    def __init__(self, task_id: _Optional[str] = ...) -> None: ...

class GetTaskResponse(_message.Message):
    __slots__ = ("task",)
    TASK_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ...) -> None: ...

class ListTasksRequest(_message.Message):
    __slots__ = ("page_size", "page_token", "context_id", "states", "status_time_after", "metadata", "title_contains", "user", "task_ids")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_ID_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    STATUS_TIME_AFTER_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    TITLE_CONTAINS_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    TASK_IDS_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    context_id: str
    states: _containers.RepeatedScalarFieldContainer[_task_pb2.TaskState]
    status_time_after: _timestamp_pb2.Timestamp
    metadata: _containers.ScalarMap[str, str]
    title_contains: str
    user: str
    task_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., context_id: _Optional[str] = ..., states: _Optional[_Iterable[_Union[_task_pb2.TaskState, str]]] = ..., status_time_after: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., title_contains: _Optional[str] = ..., user: _Optional[str] = ..., task_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class ListTasksResponse(_message.Message):
    __slots__ = ("tasks", "next_page_token", "total_size")
    TASKS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TOTAL_SIZE_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.RepeatedCompositeFieldContainer[_task_pb2.Task]
    next_page_token: str
    total_size: int
    def __init__(self, tasks: _Optional[_Iterable[_Union[_task_pb2.Task, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., total_size: _Optional[int] = ...) -> None: ...

class CancelTaskRequest(_message.Message):
    __slots__ = ("task_id", "request_id")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    request_id: str
    def __init__(self, task_id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class CancelTaskResponse(_message.Message):
    __slots__ = ("task",)
    TASK_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ...) -> None: ...

class ResumeTaskRequest(_message.Message):
    __slots__ = ("task_id", "request_id")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    request_id: str
    def __init__(self, task_id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class ResumeTaskResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DeleteTaskRequest(_message.Message):
    __slots__ = ("task_id",)
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    def __init__(self, task_id: _Optional[str] = ...) -> None: ...

class DeleteTaskResponse(_message.Message):
    __slots__ = ("kept_for",)
    KEPT_FOR_FIELD_NUMBER: _ClassVar[int]
    kept_for: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, kept_for: _Optional[_Iterable[str]] = ...) -> None: ...

class WatchTaskRequest(_message.Message):
    __slots__ = ("task_id", "after_cursor", "include_deltas")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_CURSOR_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_DELTAS_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    after_cursor: str
    include_deltas: bool
    def __init__(self, task_id: _Optional[str] = ..., after_cursor: _Optional[str] = ..., include_deltas: bool = ...) -> None: ...

class WatchTaskResponse(_message.Message):
    __slots__ = ("event", "delta")
    EVENT_FIELD_NUMBER: _ClassVar[int]
    DELTA_FIELD_NUMBER: _ClassVar[int]
    event: _event_pb2.Event
    delta: _event_pb2.Delta
    def __init__(self, event: _Optional[_Union[_event_pb2.Event, _Mapping]] = ..., delta: _Optional[_Union[_event_pb2.Delta, _Mapping]] = ...) -> None: ...

class ListTaskEventsRequest(_message.Message):
    __slots__ = ("task_id", "page_size", "page_token", "after_cursor", "conversation_only")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    AFTER_CURSOR_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_ONLY_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    page_size: int
    page_token: str
    after_cursor: str
    conversation_only: bool
    def __init__(self, task_id: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., after_cursor: _Optional[str] = ..., conversation_only: bool = ...) -> None: ...

class ListTaskEventsResponse(_message.Message):
    __slots__ = ("events", "next_page_token")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_event_pb2.Event]
    next_page_token: str
    def __init__(self, events: _Optional[_Iterable[_Union[_event_pb2.Event, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class WatchEventsRequest(_message.Message):
    __slots__ = ("after_cursor", "from_start", "agents", "kinds", "all_tenants")
    AFTER_CURSOR_FIELD_NUMBER: _ClassVar[int]
    FROM_START_FIELD_NUMBER: _ClassVar[int]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    ALL_TENANTS_FIELD_NUMBER: _ClassVar[int]
    after_cursor: str
    from_start: bool
    agents: _containers.RepeatedScalarFieldContainer[str]
    kinds: _containers.RepeatedScalarFieldContainer[str]
    all_tenants: bool
    def __init__(self, after_cursor: _Optional[str] = ..., from_start: bool = ..., agents: _Optional[_Iterable[str]] = ..., kinds: _Optional[_Iterable[str]] = ..., all_tenants: bool = ...) -> None: ...

class WatchEventsResponse(_message.Message):
    __slots__ = ("event", "cursor")
    EVENT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    event: _event_pb2.Event
    cursor: str
    def __init__(self, event: _Optional[_Union[_event_pb2.Event, _Mapping]] = ..., cursor: _Optional[str] = ...) -> None: ...

class SendMessageRequest(_message.Message):
    __slots__ = ("task_id", "message", "request_id")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    message: _message_pb2.Message
    request_id: str
    def __init__(self, task_id: _Optional[str] = ..., message: _Optional[_Union[_message_pb2.Message, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class SendMessageResponse(_message.Message):
    __slots__ = ("task",)
    TASK_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ...) -> None: ...

class ListInputRequestsRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListInputRequestsResponse(_message.Message):
    __slots__ = ("requests", "next_page_token", "total_size")
    REQUESTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TOTAL_SIZE_FIELD_NUMBER: _ClassVar[int]
    requests: _containers.RepeatedCompositeFieldContainer[OpenInputRequest]
    next_page_token: str
    total_size: int
    def __init__(self, requests: _Optional[_Iterable[_Union[OpenInputRequest, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., total_size: _Optional[int] = ...) -> None: ...

class OpenInputRequest(_message.Message):
    __slots__ = ("task", "request", "agent")
    TASK_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    request: _task_pb2.InputRequest
    agent: _event_pb2.Agent
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ..., request: _Optional[_Union[_task_pb2.InputRequest, _Mapping]] = ..., agent: _Optional[_Union[_event_pb2.Agent, _Mapping]] = ...) -> None: ...

class AnswerRequestRequest(_message.Message):
    __slots__ = ("task_id", "input_request_id", "answer", "request_id")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    INPUT_REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    input_request_id: str
    answer: _task_pb2.Answer
    request_id: str
    def __init__(self, task_id: _Optional[str] = ..., input_request_id: _Optional[str] = ..., answer: _Optional[_Union[_task_pb2.Answer, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class AnswerRequestResponse(_message.Message):
    __slots__ = ("task",)
    TASK_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ...) -> None: ...

class UpdateTaskLimitsRequest(_message.Message):
    __slots__ = ("task_id", "limits", "request_id")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    limits: _task_pb2.Limits
    request_id: str
    def __init__(self, task_id: _Optional[str] = ..., limits: _Optional[_Union[_task_pb2.Limits, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class UpdateTaskLimitsResponse(_message.Message):
    __slots__ = ("task",)
    TASK_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ...) -> None: ...

class AllowHostsRequest(_message.Message):
    __slots__ = ("task_id", "hosts", "request_id")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    HOSTS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    hosts: _containers.RepeatedScalarFieldContainer[str]
    request_id: str
    def __init__(self, task_id: _Optional[str] = ..., hosts: _Optional[_Iterable[str]] = ..., request_id: _Optional[str] = ...) -> None: ...

class AllowHostsResponse(_message.Message):
    __slots__ = ("task",)
    TASK_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ...) -> None: ...

class ListFilesRequest(_message.Message):
    __slots__ = ("task_id", "path", "changed_only", "page_size", "page_token")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    CHANGED_ONLY_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    path: str
    changed_only: bool
    page_size: int
    page_token: str
    def __init__(self, task_id: _Optional[str] = ..., path: _Optional[str] = ..., changed_only: bool = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListFilesResponse(_message.Message):
    __slots__ = ("files", "next_page_token")
    FILES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedCompositeFieldContainer[_file_pb2.FileInfo]
    next_page_token: str
    def __init__(self, files: _Optional[_Iterable[_Union[_file_pb2.FileInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DownloadFilesRequest(_message.Message):
    __slots__ = ("task_id", "path", "changed_only", "skip_prefix")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    CHANGED_ONLY_FIELD_NUMBER: _ClassVar[int]
    SKIP_PREFIX_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    path: str
    changed_only: bool
    skip_prefix: str
    def __init__(self, task_id: _Optional[str] = ..., path: _Optional[str] = ..., changed_only: bool = ..., skip_prefix: _Optional[str] = ...) -> None: ...

class DownloadFilesResponse(_message.Message):
    __slots__ = ("file", "data")
    FILE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    file: _file_pb2.FileInfo
    data: bytes
    def __init__(self, file: _Optional[_Union[_file_pb2.FileInfo, _Mapping]] = ..., data: _Optional[bytes] = ...) -> None: ...

class DiffFilesRequest(_message.Message):
    __slots__ = ("task_id", "path")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    path: str
    def __init__(self, task_id: _Optional[str] = ..., path: _Optional[str] = ...) -> None: ...

class DiffFilesResponse(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class DownloadChangesRequest(_message.Message):
    __slots__ = ("task_id", "path", "place", "include_ignored", "include_unchanged")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_IGNORED_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    path: str
    place: str
    include_ignored: bool
    include_unchanged: bool
    def __init__(self, task_id: _Optional[str] = ..., path: _Optional[str] = ..., place: _Optional[str] = ..., include_ignored: bool = ..., include_unchanged: bool = ...) -> None: ...

class DownloadChangesResponse(_message.Message):
    __slots__ = ("summary", "change", "content", "data")
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    summary: _file_pb2.ChangeSummary
    change: _file_pb2.PathChange
    content: str
    data: bytes
    def __init__(self, summary: _Optional[_Union[_file_pb2.ChangeSummary, _Mapping]] = ..., change: _Optional[_Union[_file_pb2.PathChange, _Mapping]] = ..., content: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class MarkAppliedRequest(_message.Message):
    __slots__ = ("task_id", "place")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    place: str
    def __init__(self, task_id: _Optional[str] = ..., place: _Optional[str] = ...) -> None: ...

class MarkAppliedResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListSourcesRequest(_message.Message):
    __slots__ = ("task_id",)
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    def __init__(self, task_id: _Optional[str] = ...) -> None: ...

class ListSourcesResponse(_message.Message):
    __slots__ = ("sources", "repositories")
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    REPOSITORIES_FIELD_NUMBER: _ClassVar[int]
    sources: _containers.RepeatedCompositeFieldContainer[_file_pb2.FileSource]
    repositories: _containers.RepeatedCompositeFieldContainer[_file_pb2.Repository]
    def __init__(self, sources: _Optional[_Iterable[_Union[_file_pb2.FileSource, _Mapping]]] = ..., repositories: _Optional[_Iterable[_Union[_file_pb2.Repository, _Mapping]]] = ...) -> None: ...

class ReadArtifactRequest(_message.Message):
    __slots__ = ("task_id", "artifact_id")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    ARTIFACT_ID_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    artifact_id: str
    def __init__(self, task_id: _Optional[str] = ..., artifact_id: _Optional[str] = ...) -> None: ...

class ReadArtifactResponse(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class ExplainTaskRequest(_message.Message):
    __slots__ = ("task_id", "agent_id", "page_size", "page_token", "after_step")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_ID_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    AFTER_STEP_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    agent_id: str
    page_size: int
    page_token: str
    after_step: int
    def __init__(self, task_id: _Optional[str] = ..., agent_id: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., after_step: _Optional[int] = ...) -> None: ...

class ExplainTaskResponse(_message.Message):
    __slots__ = ("agent", "steps", "side_calls", "reductions", "takeovers", "recoveries", "next_page_token", "agents", "task_usage", "review_usage")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    SIDE_CALLS_FIELD_NUMBER: _ClassVar[int]
    REDUCTIONS_FIELD_NUMBER: _ClassVar[int]
    TAKEOVERS_FIELD_NUMBER: _ClassVar[int]
    RECOVERIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    TASK_USAGE_FIELD_NUMBER: _ClassVar[int]
    REVIEW_USAGE_FIELD_NUMBER: _ClassVar[int]
    agent: _explain_pb2.AgentExplanation
    steps: _containers.RepeatedCompositeFieldContainer[_explain_pb2.StepExplanation]
    side_calls: _containers.RepeatedCompositeFieldContainer[_explain_pb2.SideCall]
    reductions: _containers.RepeatedCompositeFieldContainer[_explain_pb2.Reduction]
    takeovers: _containers.RepeatedCompositeFieldContainer[_explain_pb2.Takeover]
    recoveries: _containers.RepeatedCompositeFieldContainer[_explain_pb2.Recovery]
    next_page_token: str
    agents: _containers.RepeatedCompositeFieldContainer[_event_pb2.Agent]
    task_usage: _task_pb2.Usage
    review_usage: _task_pb2.Usage
    def __init__(self, agent: _Optional[_Union[_explain_pb2.AgentExplanation, _Mapping]] = ..., steps: _Optional[_Iterable[_Union[_explain_pb2.StepExplanation, _Mapping]]] = ..., side_calls: _Optional[_Iterable[_Union[_explain_pb2.SideCall, _Mapping]]] = ..., reductions: _Optional[_Iterable[_Union[_explain_pb2.Reduction, _Mapping]]] = ..., takeovers: _Optional[_Iterable[_Union[_explain_pb2.Takeover, _Mapping]]] = ..., recoveries: _Optional[_Iterable[_Union[_explain_pb2.Recovery, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., agents: _Optional[_Iterable[_Union[_event_pb2.Agent, _Mapping]]] = ..., task_usage: _Optional[_Union[_task_pb2.Usage, _Mapping]] = ..., review_usage: _Optional[_Union[_task_pb2.Usage, _Mapping]] = ...) -> None: ...

class GetPromptRequest(_message.Message):
    __slots__ = ("task_id", "agent_id", "step", "page_size", "page_token")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_ID_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    agent_id: str
    step: int
    page_size: int
    page_token: str
    def __init__(self, task_id: _Optional[str] = ..., agent_id: _Optional[str] = ..., step: _Optional[int] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class GetPromptResponse(_message.Message):
    __slots__ = ("step", "model", "functions", "messages", "next_page_token", "total_size", "change", "verified")
    STEP_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TOTAL_SIZE_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    VERIFIED_FIELD_NUMBER: _ClassVar[int]
    step: int
    model: str
    functions: _containers.RepeatedCompositeFieldContainer[_explain_pb2.PromptFunction]
    messages: _containers.RepeatedCompositeFieldContainer[_explain_pb2.PromptMessage]
    next_page_token: str
    total_size: int
    change: _explain_pb2.PromptChange
    verified: bool
    def __init__(self, step: _Optional[int] = ..., model: _Optional[str] = ..., functions: _Optional[_Iterable[_Union[_explain_pb2.PromptFunction, _Mapping]]] = ..., messages: _Optional[_Iterable[_Union[_explain_pb2.PromptMessage, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., total_size: _Optional[int] = ..., change: _Optional[_Union[_explain_pb2.PromptChange, _Mapping]] = ..., verified: bool = ...) -> None: ...

class SetFeedbackRequest(_message.Message):
    __slots__ = ("task_id", "rating", "comment")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    COMMENT_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    rating: int
    comment: str
    def __init__(self, task_id: _Optional[str] = ..., rating: _Optional[int] = ..., comment: _Optional[str] = ...) -> None: ...

class SetFeedbackResponse(_message.Message):
    __slots__ = ("task",)
    TASK_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ...) -> None: ...

class ListFeedbackRequest(_message.Message):
    __slots__ = ("page_size", "page_token", "min_rating", "max_rating")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    MIN_RATING_FIELD_NUMBER: _ClassVar[int]
    MAX_RATING_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    min_rating: int
    max_rating: int
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., min_rating: _Optional[int] = ..., max_rating: _Optional[int] = ...) -> None: ...

class ListFeedbackResponse(_message.Message):
    __slots__ = ("tasks", "next_page_token")
    TASKS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    tasks: _containers.RepeatedCompositeFieldContainer[_task_pb2.Task]
    next_page_token: str
    def __init__(self, tasks: _Optional[_Iterable[_Union[_task_pb2.Task, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...
