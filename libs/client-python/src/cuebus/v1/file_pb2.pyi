from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FileKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FILE_KIND_UNSPECIFIED: _ClassVar[FileKind]
    FILE_KIND_FILE: _ClassVar[FileKind]
    FILE_KIND_FOLDER: _ClassVar[FileKind]
    FILE_KIND_LINK: _ClassVar[FileKind]

class FileChange(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FILE_CHANGE_UNSPECIFIED: _ClassVar[FileChange]
    FILE_CHANGE_UNCHANGED: _ClassVar[FileChange]
    FILE_CHANGE_ADDED: _ClassVar[FileChange]
    FILE_CHANGE_MODIFIED: _ClassVar[FileChange]
    FILE_CHANGE_DELETED: _ClassVar[FileChange]
FILE_KIND_UNSPECIFIED: FileKind
FILE_KIND_FILE: FileKind
FILE_KIND_FOLDER: FileKind
FILE_KIND_LINK: FileKind
FILE_CHANGE_UNSPECIFIED: FileChange
FILE_CHANGE_UNCHANGED: FileChange
FILE_CHANGE_ADDED: FileChange
FILE_CHANGE_MODIFIED: FileChange
FILE_CHANGE_DELETED: FileChange

class FileInfo(_message.Message):
    __slots__ = ("path", "kind", "size_bytes", "mode", "link_target", "change", "raw_path")
    PATH_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    LINK_TARGET_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    RAW_PATH_FIELD_NUMBER: _ClassVar[int]
    path: str
    kind: FileKind
    size_bytes: int
    mode: int
    link_target: str
    change: FileChange
    raw_path: bytes
    def __init__(self, path: _Optional[str] = ..., kind: _Optional[_Union[FileKind, str]] = ..., size_bytes: _Optional[int] = ..., mode: _Optional[int] = ..., link_target: _Optional[str] = ..., change: _Optional[_Union[FileChange, str]] = ..., raw_path: _Optional[bytes] = ...) -> None: ...

class FileSource(_message.Message):
    __slots__ = ("path", "place", "exclude")
    PATH_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    EXCLUDE_FIELD_NUMBER: _ClassVar[int]
    path: str
    place: str
    exclude: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, path: _Optional[str] = ..., place: _Optional[str] = ..., exclude: _Optional[_Iterable[str]] = ...) -> None: ...

class Repository(_message.Message):
    __slots__ = ("path", "subfolder", "commit", "sent_tips", "new_tips", "ignore_rules")
    class NewTipsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PATH_FIELD_NUMBER: _ClassVar[int]
    SUBFOLDER_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    SENT_TIPS_FIELD_NUMBER: _ClassVar[int]
    NEW_TIPS_FIELD_NUMBER: _ClassVar[int]
    IGNORE_RULES_FIELD_NUMBER: _ClassVar[int]
    path: str
    subfolder: str
    commit: str
    sent_tips: _containers.RepeatedScalarFieldContainer[str]
    new_tips: _containers.ScalarMap[str, str]
    ignore_rules: str
    def __init__(self, path: _Optional[str] = ..., subfolder: _Optional[str] = ..., commit: _Optional[str] = ..., sent_tips: _Optional[_Iterable[str]] = ..., new_tips: _Optional[_Mapping[str, str]] = ..., ignore_rules: _Optional[str] = ...) -> None: ...

class FileVersion(_message.Message):
    __slots__ = ("kind", "mode", "size_bytes", "sha256")
    KIND_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    kind: FileKind
    mode: int
    size_bytes: int
    sha256: str
    def __init__(self, kind: _Optional[_Union[FileKind, str]] = ..., mode: _Optional[int] = ..., size_bytes: _Optional[int] = ..., sha256: _Optional[str] = ...) -> None: ...

class PathChange(_message.Message):
    __slots__ = ("path", "raw_path", "earlier", "applied", "result", "stayed")
    PATH_FIELD_NUMBER: _ClassVar[int]
    RAW_PATH_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    APPLIED_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    STAYED_FIELD_NUMBER: _ClassVar[int]
    path: str
    raw_path: bytes
    earlier: _containers.RepeatedCompositeFieldContainer[FileVersion]
    applied: int
    result: FileVersion
    stayed: bool
    def __init__(self, path: _Optional[str] = ..., raw_path: _Optional[bytes] = ..., earlier: _Optional[_Iterable[_Union[FileVersion, _Mapping]]] = ..., applied: _Optional[int] = ..., result: _Optional[_Union[FileVersion, _Mapping]] = ..., stayed: bool = ...) -> None: ...

class LeftOut(_message.Message):
    __slots__ = ("path", "reason")
    PATH_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    path: str
    reason: str
    def __init__(self, path: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class ChangeSummary(_message.Message):
    __slots__ = ("sources", "repositories", "left_out", "applied")
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    REPOSITORIES_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    APPLIED_FIELD_NUMBER: _ClassVar[int]
    sources: _containers.RepeatedCompositeFieldContainer[SentSource]
    repositories: _containers.RepeatedCompositeFieldContainer[Repository]
    left_out: _containers.RepeatedCompositeFieldContainer[LeftOut]
    applied: bool
    def __init__(self, sources: _Optional[_Iterable[_Union[SentSource, _Mapping]]] = ..., repositories: _Optional[_Iterable[_Union[Repository, _Mapping]]] = ..., left_out: _Optional[_Iterable[_Union[LeftOut, _Mapping]]] = ..., applied: bool = ...) -> None: ...

class SentSource(_message.Message):
    __slots__ = ("source", "sample")
    class SampleEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    source: FileSource
    sample: _containers.ScalarMap[str, str]
    def __init__(self, source: _Optional[_Union[FileSource, _Mapping]] = ..., sample: _Optional[_Mapping[str, str]] = ...) -> None: ...
