"""A skill's folder as a request. What stays behind of a task's files stays behind here too."""

import os
from collections.abc import Sequence
from pathlib import Path

from cuebus import v1
from cuebus._connection import StrPath
from cuebus._errors import CuebusError
from cuebus._files.upload import Named, Upload

_SKILL_FILES = ("SKILL.md", "skill.md")
# The service's limits, past which there is no use in reading on.
_MAX_MIB = 20
_MAX_FILES = 2000
_REMADE_FOLDERS = ("node_modules", ".venv", "__pycache__")


def read_skill(given: StrPath, exclude: Sequence[str], include: Sequence[str]) -> tuple[v1.AddSkillRequest, list[str]]:
    """`given` is the folder, or its SKILL.md. Also returns a warning for each path that stays."""
    source = Path(given).expanduser()
    if source.name in _SKILL_FILES and source.is_file():
        source = source.parent
    if not any((source / name).exists() for name in _SKILL_FILES):
        raise CuebusError(f"{given} is no skill: a skill is a folder with a SKILL.md at its top.", "BAD_SKILL")
    request = v1.AddSkillRequest(folder=os.path.basename(os.path.abspath(source)))
    remade = [f"{name}/" for name in _REMADE_FOLDERS if not any(name in pattern for pattern in include)]
    upload = Upload(Named.of({".": source}), [*exclude, *remade, ".git"], include, v1.ListSourcesResponse())
    size = 0
    for item in upload.requests(v1.CreateTaskRequest()):
        size += len(item.data)
        if size > _MAX_MIB * 2**20 or len(request.files) > _MAX_FILES:
            limits = f"at most {_MAX_FILES} files, and {_MAX_MIB} MiB"
            raise CuebusError(f"{given} is too large: a skill may hold {limits}.", "SKILL_TOO_LARGE")
        if item.data:
            request.files[-1].content += item.data
        elif item.HasField("file") and item.file.kind != v1.FileKind.FILE_KIND_FOLDER:
            file = item.file
            request.files.add(path=file.path, executable=bool(file.mode & 0o100), link_target=file.link_target)
    for name in _SKILL_FILES:
        if reason := upload.sent.stayed.get(name):
            raise CuebusError(f"{source / name} would stay behind ({reason}). Include it by name.", "BAD_SKILL")
    return request, [f"{request.folder}/{path} was not sent ({why})." for path, why in upload.sent.stayed.items()]
