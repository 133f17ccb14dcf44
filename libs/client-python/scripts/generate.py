"""Writes the two generated packages. With --check, only says whether they are current."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import unasync  # type: ignore[import-untyped]

PROJECT = Path(__file__).resolve().parent.parent
PACKAGE = PROJECT / "src" / "cuebus"
PROTOS = PROJECT.parent.parent / "protos"
SYNC_NAMES = {"_async_io": "_sync_io", "aclose": "close", "aclosing": "closing", "AsyncClient": "Client"}


def write_messages(package: Path) -> None:
    protos = sorted((PROTOS / "cuebus" / "v1").glob("*.proto"))
    outputs = [f"--{kind}_out={package.parent}" for kind in ("python", "pyi")]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *protos], check=True)
    lines = ['"""Every message and enum of the API. Written by scripts/generate: do not edit."""', ""]
    for stub in sorted((package / "v1").glob("*.pyi")):
        names = re.findall(r"^class (\w+)", stub.read_text(), re.MULTILINE)
        lines += [f"from cuebus.v1.{stub.stem} import {name} as {name}" for name in names]
    (package / "v1" / "__init__.py").write_text("\n".join(lines) + "\n")


def write_sync_client(package: Path) -> None:
    source, target = PACKAGE / "_async", package / "_sync"
    names = {**SYNC_NAMES, "_async": "_sync", "AsyncTask": "Task", "AsyncCaller": "Caller", "AsyncWire": "Wire"}
    names |= {"AsyncHandler": "Handler", "serve_in_loop": "serve_blocking"}
    rule = unasync.Rule(str(source), str(target), additional_replacements=names)
    unasync.unasync_files([str(path) for path in source.glob("*.py")], [rule])
    for path in target.glob("*.py"):
        path.write_text(f"# Written by scripts/generate from _async/{path.name}: do not edit.\n{path.read_text()}")
    for command in (["check", "--select=I", "--fix"], ["format"]):
        subprocess.run(["ruff", *command, "--quiet", "--config=pyproject.toml", target], cwd=PROJECT, check=True)


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*.py*")}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch) / "cuebus"
        write_messages(fresh)
        write_sync_client(fresh)
        stale = [name for name in ("v1", "_sync") if contents(fresh / name) != contents(PACKAGE / name)]
        if stale and "--check" in sys.argv:
            sys.exit(f"Out of date: {', '.join(stale)}. Run libs/client-python/scripts/generate and commit the result.")
        for name in stale:
            shutil.rmtree(PACKAGE / name, ignore_errors=True)
            shutil.copytree(fresh / name, PACKAGE / name)


if __name__ == "__main__":
    main()
