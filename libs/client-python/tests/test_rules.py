import random
import re
from difflib import SequenceMatcher
from pathlib import Path

import pytest

from cuebus._files import secrets
from cuebus._files.merge_text import merge_text
from cuebus._files.moves import find_moves
from cuebus._files.patterns import Rules
from cuebus._files.selection import Entry, select_files
from cuebus._files.version import Version
from folders import folder_with, lines, sh

RULES = Path(__file__).parents[2] / "checkout/src/rules.ts"
LINES = [b"a\n", b"b\n", b"}\n", b"\n", b"c\r\n", b"\xff\r\x0c\n"]


def test_secrets_are_the_same_as_in_typescript():
    source = RULES.read_text()
    assert secrets.SECRET_NAMES.split() == re.search(r"SECRET_NAMES = [^`]*`([^`]*)`", source)[1].split()
    assert secrets.PRIVATE_KEY.pattern.decode() == re.search(r"PRIVATE_KEY = /(.*)/;", source)[1]
    assert int(re.search(r"MAX_KEY_BYTES = (\d+) \* 1024;", source)[1]) * 1024 == secrets.MAX_KEY_BYTES


def test_ignore_files_come_to_what_git_says_also_when_they_are_moved_down_to_a_subfolder(tmp_path):
    paths = ["a/b/x.o", "a/b/c/x.o", "a/b/c/y", "a/b/y", "a/b/a/y", "a/b/b/c", "a/b/1", "a/b/é", "a/b/] ", "a/b/#\nx.o"]
    names = [
        "a",
        "b",
        "c",
        "y",
        "*.o",
        "*",
        "**",
        "***",
        "[[:digit:]]",
        "[^a]",
        "??",
        "[\\]]\\ ",
        "\\#*",
        "[z-a]",
        "y\\",
    ]
    chance = random.Random(1)

    def ignore_file():
        def pattern():
            body = "/".join(chance.choices(names[: chance.choice([7, 99])], k=chance.randint(1, 3)))
            return chance.choice(["", "", "/", "!"]) + body + chance.choice(["", "", "/", " "])

        return "".join(pattern() + chance.choice(["\n", "\r\n"]) for _ in range(chance.randint(0, 4)))

    def sent(folder):
        return {one.path for one in select_files("", str(folder)) if isinstance(one, Entry) and one.kind == "file"}

    sh(tmp_path, "git init -q --bare git")
    plain = folder_with(tmp_path / "plain", dict.fromkeys(paths, ""))
    part = folder_with(tmp_path / "part", {path.removeprefix("a/b/"): "" for path in paths})
    for _ in range(150):
        files = {".gitignore": ignore_file(), "a/.gitignore": ignore_file()}
        folder_with(plain, files)
        seen = sh(plain, "git --git-dir=../git --work-tree=. ls-files -zo --exclude-standard").split("\0")[:-1]
        assert sent(plain) == set(seen), files
        if inside := {path.removeprefix("a/b/") for path in seen if path.startswith("a/b/")}:
            top, inner = (Rules.read(str(plain / name)) for name in files)
            folder_with(part, {".gitignore": str((top.below("a") + inner).below("b"))})
            assert sent(part) - {".gitignore"} == inside, files


@pytest.fixture
def text():
    chance = random.Random(1)

    def make(*words):
        own = [f"{word}{chance.randrange(10**9)}\n".encode() for word in words for _ in range(3)]
        return b"".join(chance.choices(LINES + own, k=chance.randint(0, 12)))

    return make


def test_a_side_that_is_unchanged_or_the_same_as_the_other_gives_the_other(text):
    for ending in [b"", b"no line end"] * 250:
        base, now = text(), text() + ending
        assert merge_text(base, base, now) == merge_text(base, now, base) == merge_text(base, now, now) == now


def test_changes_in_parts_of_their_own_both_arrive_and_merging_again_makes_neither_twice(text):
    middle = lines(30).encode()
    for _ in range(500):
        top, bottom, my_top, your_bottom = text(), text(), text(), text()
        base, yours, both = top + middle + bottom, top + middle + your_bottom, my_top + middle + your_bottom
        assert merge_text(base, my_top + middle + bottom, yours) == both
        assert merge_text(base, both, yours) in (both, None)


def test_a_clean_merge_loses_no_line_that_a_side_adds_and_is_the_same_from_both_sides(text):
    clean = 0
    for _ in range(1000):
        top, middle, bottom = text(), text(), text()
        base, mine, yours = top + middle + bottom, text("mine") + middle + bottom, top + middle + text("yours")
        merged = merge_text(base, mine, yours)
        assert merged == merge_text(base, yours, mine)
        if merged is not None:
            clean += 1
            assert re.findall(rb"[a-z]+\d+", merged) == re.findall(rb"[a-z]+\d+", mine + yours)
    assert clean > 500


@pytest.mark.parametrize(
    ("mine", "yours"), [(b"x\n2\n3\n", b"y\n2\n3\n"), (b"x\n2\n3\n", b"1\ny\n3\n"), (b"", b"1\n2\n")]
)
def test_changes_that_overlap_or_touch_are_a_conflict(mine, yours):
    assert merge_text(b"1\n2\n3\n", mine, yours) is None


@pytest.mark.parametrize("row", ["{n}\n}}\n\n", "{digit}\n"])
def test_a_long_file_of_common_lines_merges_in_the_midst_of_the_other_sides_edits(row):
    rows = [row.format(n=n, digit=n * n % 23) for n in range(20_000 if "{n}" in row else 600)]

    def edited(*places):
        return "".join("edited\n" if n in places else one for n, one in enumerate(rows)).encode()

    ends = (1, len(rows) - 2)
    assert merge_text(edited(), edited(*ends), edited(300)) == edited(*ends, 300)


def test_a_comparison_that_would_take_too_long_is_not_made(monkeypatch):
    compared = []
    find = SequenceMatcher.find_longest_match

    def counted(self, alo, ahi, *rest):
        compared.append(ahi - alo)
        return find(self, alo, ahi, *rest)

    monkeypatch.setattr(SequenceMatcher, "find_longest_match", counted)
    chance = random.Random(1)
    old, new = (b"".join(chance.choices([b"0\n", b"1\n"], k=50_000)) for _ in range(2))
    assert merge_text(b"a\nb\n" + old, b"A\nb\n" + old, b"a\nb\n" + new) == b"A\nb\n" + new
    assert 0 < sum(compared) < 10


def test_equal_files_in_a_folder_that_moves_are_told_apart():
    same = Version.of("file", 0o644, b"same\n")
    moves = {f"src/{n}/config": f"lib/{n}/config" for n in range(200)}
    assert find_moves(dict.fromkeys(reversed(moves), same), dict.fromkeys(moves.values(), same)) == moves
