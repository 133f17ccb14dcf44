from collections.abc import Iterable
from pathlib import Path

import grpc

from cuebus import v1

RATE_LIMITED = "RATE_LIMITED"


class CuebusError(Exception):
    """The base of this package's errors. `reason` is a stable upper-case name, or empty."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason

    def __reduce__(self) -> tuple[object, ...]:
        # Process pools and task queues pickle errors, and by default would call __init__ with the message alone.
        return Exception.__new__, (type(self), *self.args), self.__dict__


class ApiError(CuebusError):
    """The gateway refused a call, or could not be reached. `retry_after` is in seconds."""

    def __init__(self, message: str, code: grpc.StatusCode, reason: str, retry_after: float | None = None) -> None:
        super().__init__(message, reason)
        self.code = code
        self.retry_after = retry_after


class TaskFailedError(CuebusError):
    """The task ended without a result: it failed, or was canceled or rejected."""

    def __init__(self, task: v1.Task) -> None:
        state = v1.TaskState.Name(task.status.state).removeprefix("TASK_STATE_").lower()
        words = "".join(part.text for part in task.status.message.parts)
        super().__init__(f"Task {task.id} ended as {state}{f': {words}' if words else '.'}", task.status.reason)
        self.task = task


class InputRequiredError(CuebusError):
    """The task waits for a person. It goes on once `requests` are answered."""

    def __init__(self, task: v1.Task) -> None:
        self.task = task
        self.requests = [one for one in task.status.input_requests if one.kind != v1.InputKind.INPUT_KIND_TOOL]
        asked = "; ".join(request.text or request.tool_call.name for request in self.requests)
        super().__init__(f"Task {task.id} waits for a person: {asked}", "INPUT_REQUIRED")


class ResultError(CuebusError):
    """The task completed, but its answer, which is in `text`, does not fit the type that was asked for."""

    def __init__(self, task_id: str, text: str, problem: str) -> None:
        super().__init__(f"The result of task {task_id} does not fit its type: {problem}", "INVALID_RESULT")
        self.text = text


class ConflictError(CuebusError):
    """The folder's changes and the task's cannot be merged. Nothing was written.

    `conflicts` says why, for each path. `files` are those for a follow-up that is to settle them, and are empty if the
    folder is no copy of what was sent.
    """

    def __init__(self, conflicts: dict[str, str], files: dict[str, Path]) -> None:
        listed = " ".join(f"{path}: {why}." for path, why in conflicts.items())
        super().__init__(f"Nothing was written, because of conflicts. {listed}", "CONFLICT")
        self.conflicts = conflicts
        self.files = files


def api_error(
    address: str, code: grpc.StatusCode, details: str | None, trailers: Iterable[tuple[str, str | bytes]]
) -> ApiError:
    found = {key: value for key, value in trailers if isinstance(value, str)}
    message, reason, wait = details or code.name, found.get("cuebus-reason", ""), found.get("retry-after", "")
    if not reason and code in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED):
        message = f"No answer from the cuebus gateway at {address}: {message}"
    return ApiError(message, code, reason, float(wait) if wait.isdecimal() else None)


def is_outage(error: ApiError) -> bool:
    """A gateway that goes away mid-call resets its streams, which shows as a bare CANCELLED or INTERNAL."""
    was_reset = not error.reason and error.code in (grpc.StatusCode.CANCELLED, grpc.StatusCode.INTERNAL)
    return was_reset or error.code == grpc.StatusCode.UNAVAILABLE
