"""The client of cuebus. The API's own messages are in `cuebus.v1`."""

from cuebus import v1
from cuebus._async.client import AsyncClient
from cuebus._async.task import AsyncTask
from cuebus._connection import Tls
from cuebus._errors import ApiError, ConflictError, CuebusError, InputRequiredError, ResultError, TaskFailedError
from cuebus._files.applied import Applied
from cuebus._files.upload import Sent
from cuebus._serve.server import ServeOptions
from cuebus._serve.work import AsyncWork, Work, WorkEndedError
from cuebus._submission import TaskOptions
from cuebus._sync.client import Client
from cuebus._sync.task import Task
from cuebus._tools.tool import Tool, ToolContext, WithFiles, tool

__all__ = [
    "ApiError",
    "Applied",
    "AsyncClient",
    "AsyncTask",
    "AsyncWork",
    "Client",
    "ConflictError",
    "CuebusError",
    "InputRequiredError",
    "ResultError",
    "Sent",
    "ServeOptions",
    "Task",
    "TaskFailedError",
    "TaskOptions",
    "Tls",
    "Tool",
    "ToolContext",
    "WithFiles",
    "Work",
    "WorkEndedError",
    "tool",
    "v1",
]
