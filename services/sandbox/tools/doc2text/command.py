"""Prints the text of PDF, DOCX, XLSX and PPTX files, as file_read shows it. Any other text is printed as it is.

  doc2text report.pdf                   with marks such as [page 3 of 10]
  doc2text *.pdf | grep -i total        of several files, each line begins with FILE:, and then with its place
                                        if it has one: page 3:, sheet NAME: or slide 3:
  doc2text --csv [--sheet S] book.xlsx  one sheet, by name or number; by default the first

In CSV, record N is row N and the first field is column A; an empty row is an empty line. Numbers are exact and
have no format, and dates are in ISO 8601. A formula is its value, or =FORMULA where the file holds none.
A file is parsed once for each content. One that is not read is named on standard error, and the status is 1.
"""

from __future__ import annotations

import io
import os
import sys
from contextlib import suppress

sys.path.append(os.path.join(os.path.dirname(__file__), "../supervisor"))

from documents import START_BYTES, is_document
from heads import context_of, outline_of
from parsed import Unread, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

MAX_PICTURES = 6
CONVERTED = {
    **dict.fromkeys(("doc", "odt", "ott"), "docx"),
    **dict.fromkeys(("xls", "xlsb", "ods", "ots"), "xlsx"),
    **dict.fromkeys(("ppt", "odp", "otp"), "pptx"),
}
OTHER_WAYS = {
    **dict.fromkeys(("odt", "ods", "odp"), " It is a zip, with its text in content.xml."),
    **dict.fromkeys(("doc", "ppt"), " `strings` and `strings -el` show its words roughly, deleted ones too."),
    "xls": " Python's xlrd package reads it.",
    "scan": " Python's pypdfium2 package can draw its pages.",
    "pictures": " It is a zip, with its pictures in a folder named media.",
}


def main(args: list[str]) -> int:
    if args[:1] == ["--for-page"]:
        return print_for_page(args[1], int(args[2]), has_shell=args[3] == "shell")

    import argparse

    parser = argparse.ArgumentParser("doc2text", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", metavar="FILE", help="- is standard input")
    parser.add_argument("--csv", action="store_true")
    parser.add_argument("--sheet", metavar="S", help="implies --csv")
    parser.add_argument("-H", dest="named", action="store_true", help="begin each line so even for one file")
    given = parser.parse_intermixed_args(args)
    options = ["--csv", given.sheet or ""] if given.csv or given.sheet else []
    if options and len(given.files) > 1:
        parser.error("--csv takes one file")
    named = given.named or len(given.files) > 1
    return max([print_text(path, options, named) for path in given.files])


def print_text(path: str, options: list[str], named: bool) -> int:
    try:
        with _open(path) as file:
            if not is_document(start := file.read(START_BYTES), path):
                if b"\0" in start:
                    raise Unread("is binary, and no PDF, DOCX, XLSX or PPTX.")
                _print(start + file.read(), path if named else None, {})
                return 0
            parsed = parse(file, options)
        places = {one["line"]: one["place"] for one in parsed.index["sections"] if one["place"]}
        _print(parsed.text(), path if named else None, places)
    except BrokenPipeError:
        # As after `| head`. Nothing is left that could be flushed.
        os._exit(0)
    except (Unread, OSError) as error:
        print(_problem_of(path, error, has_shell=True), file=sys.stderr)
        return 1
    ways = [_way_to_pictures(path)] if not named and b"[Picture" in parsed.text() else []
    for notice in filter(None, [*parsed.index["notices"], *ways]):
        print(f"{path}: {notice}", file=sys.stderr)
    return 0


def print_for_page(path: str, line: int, has_shell: bool) -> int:
    """For file_read, each on its own line: the file that holds the text, the outline, and the page's head."""
    try:
        with _open(path) as file:
            parsed = parse(file, []).on_disk()
    except (Unread, OSError) as error:
        print(_problem_of(path, error, has_shell), end="")
        return 1
    head = context_of(parsed.index, line)
    if has_shell and line == 1 and b"[Picture" in parsed.text():
        head = f"{_way_to_pictures(path)}\n{head}"
    print(parsed.path, outline_of(parsed.index) if line == 1 else "", head, sep="\n")
    return 0


def _way_to_pictures(path: str) -> str:
    from zipfile import BadZipFile, ZipFile

    with suppress(BadZipFile, OSError), ZipFile(path) as parts:
        if media := sorted(name for name in parts.namelist() if "/media/" in name and not name.endswith("/")):
            listed = ", ".join(media[:MAX_PICTURES])[:400] + ", …" * (len(media) > MAX_PICTURES)
            return f"[to see its pictures, unzip it: {listed}]"
    return ""


def _open(path: str) -> BinaryIO:
    file = sys.stdin.buffer if path == "-" else open(path, "rb")  # noqa: SIM115 - The caller closes it.
    return file if file.seekable() else io.BytesIO(file.read())


def _print(text: bytes, path: str | None, places: dict[int, str]) -> None:
    if path is None:
        sys.stdout.buffer.write(text)
    else:
        prefix = os.fsencode(f"{path}:")
        for number, line in enumerate(io.BytesIO(text), 1):
            if number in places:
                prefix = os.fsencode(f"{path}:{places[number]}:")
            sys.stdout.buffer.write(prefix + line.rstrip(b"\n") + b"\n")
    sys.stdout.buffer.flush()


def _problem_of(path: str, error: Exception, has_shell: bool) -> str:
    if not isinstance(error, Unread):
        return f"{path}: {getattr(error, 'strerror', error)}"
    return f"{path} {error}{_advice_for(path, error.format) if has_shell else ''}"


def _advice_for(path: str, format: str) -> str:
    """Only programs that are there, since a sandbox can seldom install one."""
    from shlex import quote
    from shutil import which

    file = quote(path)
    if format == "scan" and which("pdftoppm"):
        ocr = "tesseract is here" if which("tesseract") else "there is no tesseract"
        return f" `pdftoppm -png -r 100 {file} /tmp/page` makes images of its pages; {ocr}."
    # Debian keeps this file under /etc, out of a sandbox's sight, and LibreOffice does not start without it.
    settings = os.path.join(os.path.dirname(os.path.realpath(which("soffice") or "/")), "../share/registry/main.xcd")
    if format in CONVERTED and os.path.exists(settings):
        return f" Try `soffice --headless --convert-to {CONVERTED[format]} --outdir /tmp {file}`."
    return OTHER_WAYS.get(format, "")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
