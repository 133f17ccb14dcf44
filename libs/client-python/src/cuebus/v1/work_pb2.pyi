import datetime

from cuebus.v1 import file_pb2 as _file_pb2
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

class LeaseEnd(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LEASE_END_UNSPECIFIED: _ClassVar[LeaseEnd]
    LEASE_END_FINISHED: _ClassVar[LeaseEnd]
    LEASE_END_CANCELED: _ClassVar[LeaseEnd]
    LEASE_END_DEADLINE: _ClassVar[LeaseEnd]
    LEASE_END_LOST: _ClassVar[LeaseEnd]
LEASE_END_UNSPECIFIED: LeaseEnd
LEASE_END_FINISHED: LeaseEnd
LEASE_END_CANCELED: LeaseEnd
LEASE_END_DEADLINE: LeaseEnd
LEASE_END_LOST: LeaseEnd

class Work(_message.Message):
    __slots__ = ("id", "lease", "attempt", "agent", "instruction", "history", "standing_instructions", "output_schema_json", "files", "task_id", "context_id", "user", "metadata", "deadline")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    LEASE_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    STANDING_INSTRUCTIONS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_SCHEMA_JSON_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_ID_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    id: str
    lease: str
    attempt: int
    agent: str
    instruction: str
    history: _containers.RepeatedCompositeFieldContainer[_message_pb2.Message]
    standing_instructions: _containers.RepeatedScalarFieldContainer[str]
    output_schema_json: str
    files: _containers.RepeatedCompositeFieldContainer[_file_pb2.FileInfo]
    task_id: str
    context_id: str
    user: str
    metadata: _containers.ScalarMap[str, str]
    deadline: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[str] = ..., lease: _Optional[str] = ..., attempt: _Optional[int] = ..., agent: _Optional[str] = ..., instruction: _Optional[str] = ..., history: _Optional[_Iterable[_Union[_message_pb2.Message, _Mapping]]] = ..., standing_instructions: _Optional[_Iterable[str]] = ..., output_schema_json: _Optional[str] = ..., files: _Optional[_Iterable[_Union[_file_pb2.FileInfo, _Mapping]]] = ..., task_id: _Optional[str] = ..., context_id: _Optional[str] = ..., user: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ..., deadline: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class OfferAgentRequest(_message.Message):
    __slots__ = ("name", "description", "output_schema_json", "max_time")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_SCHEMA_JSON_FIELD_NUMBER: _ClassVar[int]
    MAX_TIME_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    output_schema_json: str
    max_time: _duration_pb2.Duration
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., output_schema_json: _Optional[str] = ..., max_time: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class OfferAgentResponse(_message.Message):
    __slots__ = ("warnings",)
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class TakeWorkRequest(_message.Message):
    __slots__ = ("agent", "copy_id", "wait", "request_id")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    COPY_ID_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    agent: str
    copy_id: str
    wait: _duration_pb2.Duration
    request_id: str
    def __init__(self, agent: _Optional[str] = ..., copy_id: _Optional[str] = ..., wait: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class TakeWorkResponse(_message.Message):
    __slots__ = ("work",)
    WORK_FIELD_NUMBER: _ClassVar[int]
    work: Work
    def __init__(self, work: _Optional[_Union[Work, _Mapping]] = ...) -> None: ...

class RenewWorkRequest(_message.Message):
    __slots__ = ("lease",)
    LEASE_FIELD_NUMBER: _ClassVar[int]
    lease: str
    def __init__(self, lease: _Optional[str] = ...) -> None: ...

class RenewWorkResponse(_message.Message):
    __slots__ = ("end", "text")
    END_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    end: LeaseEnd
    text: str
    def __init__(self, end: _Optional[_Union[LeaseEnd, str]] = ..., text: _Optional[str] = ...) -> None: ...

class ReportWorkRequest(_message.Message):
    __slots__ = ("lease", "text", "request_id")
    LEASE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    lease: str
    text: str
    request_id: str
    def __init__(self, lease: _Optional[str] = ..., text: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class ReportWorkResponse(_message.Message):
    __slots__ = ("dropped",)
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    dropped: bool
    def __init__(self, dropped: bool = ...) -> None: ...

class DownloadWorkFilesRequest(_message.Message):
    __slots__ = ("lease", "path")
    LEASE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    lease: str
    path: str
    def __init__(self, lease: _Optional[str] = ..., path: _Optional[str] = ...) -> None: ...

class DownloadWorkFilesResponse(_message.Message):
    __slots__ = ("file", "data")
    FILE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    file: _file_pb2.FileInfo
    data: bytes
    def __init__(self, file: _Optional[_Union[_file_pb2.FileInfo, _Mapping]] = ..., data: _Optional[bytes] = ...) -> None: ...

class UploadWorkFilesRequest(_message.Message):
    __slots__ = ("lease", "file", "data", "done")
    LEASE_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    lease: str
    file: _file_pb2.FileInfo
    data: bytes
    done: bool
    def __init__(self, lease: _Optional[str] = ..., file: _Optional[_Union[_file_pb2.FileInfo, _Mapping]] = ..., data: _Optional[bytes] = ..., done: bool = ...) -> None: ...

class UploadWorkFilesResponse(_message.Message):
    __slots__ = ("upload",)
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    upload: str
    def __init__(self, upload: _Optional[str] = ...) -> None: ...

class WorkFile(_message.Message):
    __slots__ = ("path", "content")
    PATH_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    path: str
    content: bytes
    def __init__(self, path: _Optional[str] = ..., content: _Optional[bytes] = ...) -> None: ...

class FinishWorkRequest(_message.Message):
    __slots__ = ("lease", "text", "value", "value_json", "error", "uploads", "files")
    LEASE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    VALUE_JSON_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    UPLOADS_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    lease: str
    text: str
    value: _struct_pb2.Value
    value_json: str
    error: str
    uploads: _containers.RepeatedScalarFieldContainer[str]
    files: _containers.RepeatedCompositeFieldContainer[WorkFile]
    def __init__(self, lease: _Optional[str] = ..., text: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., value_json: _Optional[str] = ..., error: _Optional[str] = ..., uploads: _Optional[_Iterable[str]] = ..., files: _Optional[_Iterable[_Union[WorkFile, _Mapping]]] = ...) -> None: ...

class FinishWorkResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReleaseWorkRequest(_message.Message):
    __slots__ = ("lease",)
    LEASE_FIELD_NUMBER: _ClassVar[int]
    lease: str
    def __init__(self, lease: _Optional[str] = ...) -> None: ...

class ReleaseWorkResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
