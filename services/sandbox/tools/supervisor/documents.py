"""Tells a document from text, by its first bytes. Which kind it is, the parser says: see ../doc2text."""

from __future__ import annotations

from wire import Refusal

START_BYTES = 1024
# In the temporary folder. It can be made again, so its loss is worth no word.
CACHE = ".doc2text"
PDF = b"%PDF-"
# A zip, as DOCX, XLSX and PPTX are, and the container of the older and of encrypted Office files.
CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")


def is_document(start: bytes, path: str) -> bool:
    if start.startswith(CONTAINERS):
        return True
    before, found, after = start.partition(PDF)
    if not (found and after[:1].isdigit() and after[1:2] == b"."):
        return False
    # Viewers take a PDF with something before its header, but a text may also speak of one.
    return not before.strip(b"\xef\xbb\xbf\0 \t\r\n") or (path.lower().endswith(".pdf") and b" obj" in after)


def refuse_text_over(start: bytes, path: str, content: bytes = b"") -> None:
    """`content` is all that the file is to hold. A PDF that is written out by hand may replace a document."""
    if is_document(start, path) and not content.startswith(PDF):
        raise Refusal(
            f"not changed: it is {'an Office document or an archive' if start.startswith(CONTAINERS) else 'a PDF'}, "
            "which text would corrupt. Only a program for its format can change it. Text can go in a new file."
        )
