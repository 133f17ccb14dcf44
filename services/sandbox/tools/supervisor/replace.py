"""Replaces text as the model saw it, which may differ from the file in line ends and in bytes that are not UTF-8."""

from __future__ import annotations

import re

from wire import Refusal

LINE_END = r"(?:\r\n|(?<!\r)\n)"
# The model is shown U+FFFD for such bytes. Here they are lone surrogates.
UNREADABLE = "[\udc80-\udcff\ufffd]+"
MAX_LISTED_LINES = 10


def replace(text: str, old: str, new: str, every: bool) -> tuple[str, int]:
    # One who types the carriage returns as they stand means the line ends too.
    literal = "\r" in old and old in text
    pattern = re.compile(re.escape(old) if literal else _loose_pattern(old))
    matches = list(pattern.finditer(text))
    if not matches:
        raise Refusal("no match for `old`; it must equal the file's text, spaces included")
    if not every:
        overlapping = pattern.search(text, matches[0].start() + 1) if "\ufffd" not in old[:1] else None
        if len(matches) == 1 and overlapping:
            matches.append(overlapping)
        if len(matches) > 1:
            lines = dict.fromkeys(str(text.count("\n", 0, m.start()) + 1) for m in matches[:MAX_LISTED_LINES])
            where = ", ".join(lines) + (", …" if len(matches) > MAX_LISTED_LINES else "")
            raise Refusal(f"{len(matches)} matches for `old` (line {where}); add text around it, or set `all`")
    return pattern.subn(lambda match: new if literal else _in_style_of(match, new), text)


def _loose_pattern(old: str) -> str:
    lines = re.split(r"\r?\n", old)
    return LINE_END.join(UNREADABLE.join(map(re.escape, re.split("\ufffd+", line))) for line in lines)


def _in_style_of(match: re.Match[str], new: str) -> str:
    """`new`, with the unreadable bytes and the line ends of the text that it replaces."""
    unreadable = re.findall(UNREADABLE, match[0])
    between = re.split("\ufffd+", new)
    if len(between) == len(unreadable) + 1:
        new = "".join(part + kept for part, kept in zip(between, [*unreadable, ""]))
    *lines, last = new.split("\n")
    if not lines:
        return new
    old_lines = re.findall(r"([^\n]*?)(\r?\n)", match[0][: match[0].rfind("\n") + 1])
    ends_by_line: dict[str, list[str]] = {}
    for line, end in old_lines:
        ends_by_line.setdefault(line, []).append(end)
    usual = _line_end_near(match)
    result = []
    for index, line in enumerate(lines):
        if line.endswith("\r"):
            result.append(line + "\n")
        elif ends := ends_by_line.get(line):
            result.append(line + ends.pop(0))
        else:
            result.append(line + (old_lines[index][1] if index < len(old_lines) else usual))
    return "".join(result) + last


def _line_end_near(match: re.Match[str]) -> str:
    text = match.string
    at = text.find("\n", max(match.start(), match.end() - 1))
    at = at if at >= 0 else text.rfind("\n")
    return "\r\n" if at > 0 and text[at - 1] == "\r" else "\n"
