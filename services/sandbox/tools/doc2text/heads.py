"""What stands above a page of a document's text, so that the page can be understood alone."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OUTLINE_CHARS = 2_000
# With the outline, it stays short of what would be moved to ../context.
CONTEXT_CHARS = 5_000


def outline_of(index: dict[str, Any]) -> str:
    """The offsets of its sections. Of too many, the lowest headings go first, and then all but every Nth."""
    sections, step = index["sections"], 1
    while len(sections) > 1:
        entries = [f"{one['place'] if index['paged'] else one['label']} at {one['line']}" for one in sections[::step]]
        if len(text := "; ".join(entries)) <= OUTLINE_CHARS // (4 if index["paged"] else 1):
            return f"[{'some ' * (step > 1)}offsets: {text}]"
        lowest = max(one["level"] for one in sections)
        higher = [one for one in sections if one["level"] < lowest]
        if len(higher) > 1:
            sections = higher
        elif step >= len(sections):
            break
        else:
            step *= 2
    return ""


def context_of(index: dict[str, Any], line: int) -> str:
    """For a page that begins at `line`."""
    head = [f"[{notice}]" for notice in index["notices"] if line == 1]
    section = next((one for one in reversed(index["sections"]) if one["line"] <= line), None)
    if section and section["line"] < line:
        head.append(f"[{section['label']}, continued]")
    table = next((one for one in reversed(index["tables"]) if one["line"] <= line), None)
    if table and line <= table["end"]:
        head += [f"[columns: {text}]" for at, text in table["names"] if at < line]
    return "\n".join(head)[:CONTEXT_CHARS]
