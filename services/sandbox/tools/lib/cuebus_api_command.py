"""The `api` utility."""

from __future__ import annotations

import argparse
import http.client
import json
import os
import re
import signal
import sys
from contextlib import suppress
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from cuebus_api import Reply, send, send_call

ABOUT = """\
Find and call the registered APIs. Credentials are added for you, so all calls to an API go as one fixed account.
No parameter or header can be sent that an operation's help does not list."""

SCRIPTS = f"""\
To page through results or combine calls, write a script that prints only the conclusion:
  Python  from cuebus_api import call;  data = call("NAME", "OPERATION", {{"page": 2}})
  Node    const {{ call }} = require("cuebus-api");  const data = await call("NAME", "OPERATION", {{ page: 2 }})
          (an ES module imports {os.path.dirname(os.path.abspath(__file__))}/cuebus-api.js)
`call` raises ApiError unless it succeeds. `request` returns status, headers and data instead,
and an MCP tool's `note` (its text beside the data) and `files` (the paths of its images and the like)."""

JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|\[\s*]|{\s*}|[][{},:]|[^][{},:"\s]+')
MAX_INDENT = 40


def parser() -> argparse.ArgumentParser:
    api = argparse.ArgumentParser(
        prog="api",
        description=ABOUT,
        epilog=SCRIPTS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = api.add_subparsers(dest="type", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    listing = command("list", "[NAME]: the APIs, or all operations of one. Of many, search or grep them")
    listing.add_argument("api", metavar="NAME", nargs="?")

    search = command("search", "WORDS: the operations that fit a need")
    search.add_argument("query", metavar="WORDS", nargs="+")
    search.add_argument("--api", metavar="NAME", help="search only this API")
    search.add_argument("--limit", metavar="N", type=int, help="how many to show")

    helping = command("help", "NAME [OPERATION]: what it does, and its arguments")
    helping.add_argument("api", metavar="NAME", nargs="?")
    helping.add_argument("operation", metavar="OPERATION", nargs="?")
    helping.add_argument("--depth", metavar="N", type=int, help="levels of nested fields to show")

    call = command("call", "NAME OPERATION [JSON]: call it, and print the reply")
    call.add_argument("api", metavar="NAME")
    call.add_argument("operation", metavar="OPERATION")
    call.add_argument(
        "arguments",
        metavar="JSON",
        nargs="?",
        default="{}",
        help='parameters by name, and "body"; @FILE or - reads them. {"$file": "PATH"} stands for a file\'s bytes',
    )
    call.add_argument("--include", action="store_true", help="print the status and the headers first")
    call.add_argument("--accept", metavar="TYPE", help='the media type to ask for; in a script, the argument "accept"')
    call.add_argument(
        "--content-type",
        metavar="TYPE",
        help='the body\'s, of those that `api help NAME OPERATION` lists; in a script, the argument "content_type"',
    )
    call.add_argument("--idempotency-key", metavar="KEY", help="give a repeat of a write the same key")
    return api


def read_arguments(given: str) -> Any:
    text: str | bytes = given
    if given == "-":
        text = sys.stdin.buffer.read()
    elif given.startswith("@"):
        with open(given[1:], "rb") as file:
            text = file.read()
    try:
        arguments = json.loads(text, parse_float=Decimal) if text.strip() else {}
    except ValueError as error:
        raise ValueError(f"the arguments are not JSON: {error}. Give one object, in single quotes.") from error
    if not isinstance(arguments, dict):
        raise TypeError('the arguments must be a JSON object, with a request\'s body under "body".')
    return arguments


def in_lines(text: str) -> str:
    """Indents JSON for `grep` and `head`. It goes by tokens, since parsing would round the numbers."""
    parts = []
    depth = 0
    for token in JSON_TOKEN.findall(text):
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        line_break = "\n" + " " * min(depth, MAX_INDENT)
        if token in ("{", "[", ","):
            parts.append(token + line_break)
        elif token in ("}", "]"):
            parts.append(line_break + token)
        else:
            parts.append(": " if token == ":" else unescaped(token))
    return "".join(parts) + "\n"


def unescaped(token: str) -> str:
    """Many servers escape `>` or `é`, which a `grep` would then miss. Half a character stays as it is."""
    if "\\u" not in token:
        return token
    return json.dumps(json.loads(token), ensure_ascii=False).encode(errors="backslashreplace").decode()


def printable(reply: Reply) -> bytes:
    if reply.is_json:
        with suppress(ValueError, RecursionError):
            json.loads(text := reply.body.decode("utf-8-sig"))
            return in_lines(text).encode()
    return reply.body


def run(options: argparse.Namespace) -> int:
    if options.type == "call":
        arguments = read_arguments(options.arguments)
        for choice in ("accept", "content_type"):
            if (media_type := getattr(options, choice)) is not None:
                arguments[f"header.{choice}"] = media_type
        reply = send_call(options.api, options.operation, arguments, options.idempotency_key, is_printed=True)
        if options.include:
            print(f"HTTP {reply.status}", *(f"{name}: {value}" for name, value in reply.headers.items()), "", sep="\n")
    elif options.type == "search":
        reply = send({**vars(options), "query": " ".join(options.query)})
    else:
        reply = send(vars(options))
    failed = reply.status >= 300
    # A write often answers with nothing, which would look as if nothing had happened.
    if (failed and not reply.reason) or (options.type == "call" and not (failed or reply.body or options.include)):
        print(f"api: HTTP {reply.status}", file=sys.stderr, flush=True)
    sys.stdout.flush()
    if reply.note:
        # Apart from the value, so that a pipe still gets JSON.
        print(reply.note, file=sys.stderr, flush=True)
    (sys.stderr if failed else sys.stdout).buffer.write(printable(reply))
    if options.type == "search" and (warning := reply.headers.get("cuebus-warning")):
        sys.stdout.flush()
        print(f"api: {unquote(warning)}", file=sys.stderr)
    return int(failed)


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    api = parser()
    options = api.parse_args()
    if options.type is None or (options.type == "help" and options.api is None):
        api.print_help()
        return 0
    try:
        return run(options)
    except (OSError, ValueError, TypeError, RecursionError) as error:
        print(f"api: {error}", file=sys.stderr)
    except http.client.HTTPException:
        print("api: the reply broke off before its end", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
