"""The client of cuebus. The API's own messages are in `cuebus.v1`."""

from cuebus import v1
from cuebus._async.client import AsyncClient
from cuebus._async.task import AsyncTask
from cuebus._connection import Tls
from cuebus._errors import ApiError, CuebusError, InputRequiredError, ResultError, TaskFailedError
from cuebus._submission import TaskOptions
from cuebus._sync.client import Client
from cuebus._sync.task import Task

__all__ = [
    "ApiError",
    "AsyncClient",
    "AsyncTask",
    "Client",
    "CuebusError",
    "InputRequiredError",
    "ResultError",
    "Task",
    "TaskFailedError",
    "TaskOptions",
    "Tls",
    "v1",
]
