import json
import os

import pytest

import cuebus
from folders import checkout_with, contents_of, folder_with, lines, sh

LIST = "find . -name .git -prune -o ! -type d -print | cut -c3- | LC_ALL=C sort | xargs"
ALL_OBJECTS = "git cat-file --batch-all-objects --batch"
KEY = "-----BEGIN {0}-----\n{1}\n-----END {0}-----\n".format("PRIVATE KEY", "A" * 64)


@pytest.mark.parametrize("form", ["paths", "mapping"])
def test_a_folder_goes_without_secrets_and_without_what_its_ignore_files_name(work, tmp_path, form):
    secret = {".env": "x", "app/.ENV.local": "x", ".ssh/config": "", "deploy": KEY, "account": json.dumps([KEY])}
    ignored = {"a.log": "", "build/x": "", "app/build/y": "", "app/tmp": ""}
    sent = {
        ".env.example": "",
        ".gitignore": "\ufeff*.log\r\nbuild/\r\n",
        "app/.gitignore": "!keep.log\n/tmp\n",
        "app/deep/tmp": "",
        "app/keep.log": "",
        "parser.py": KEY.split("\n")[0],
    }
    folder = folder_with(tmp_path / "in", secret | ignored | sent)
    os.mkfifo(folder / "pipe")
    done = work(None, f"cd in; {LIST}", files=[folder] if form == "paths" else {"in": folder})
    assert done.output.split() == list(sent)
    stayed = {
        **dict.fromkeys([".env", ".ssh/", "account", "app/.ENV.local", "deploy"], "secret"),
        **dict.fromkeys(["a.log", "app/build/", "app/tmp", "build/"], "ignored"),
        "pipe": "special",
    }
    size = len("".join(sent.values()).encode())
    assert done.sent == cuebus.Sent(6, size, 0, {f"in/{path}": reason for path, reason in stayed.items()})


def test_a_checkout_goes_as_git_sees_it_and_git_sees_the_same_changes_there(work, tmp_path):
    checkout_with(tmp_path, {"a": "", "gone": "", "test/.env": "fixture", ".npmrc": "", "fixture": KEY, "account": ""})
    folder_with(tmp_path, {"account": KEY})
    sh(
        tmp_path,
        """echo '*.o' > .gitignore; touch forced.o $'caf\\351'; git add -f .gitignore forced.o caf*; git commit -qm two
        echo mine > .git/info/exclude; touch mine b.o new; mkdir empty; echo staged > a; git add a; rm gone
        echo token-1 > .npmrc; echo token-2 > .env; git add .env .npmrc; git init -q --bare --template= m.git""",
    )
    done = work(tmp_path, f"{LIST}; ls -d empty; git status --short; {ALL_OBJECTS} | grep -ac token- || true")
    assert done.output.splitlines() == [
        ".gitignore a fixture forced.o m.git/HEAD new test/.env",
        *["empty", "M  a", " D gone", "?? m.git/", "?? new", "0"],
    ]
    assert done.sent.stayed[os.fsdecode(b"caf\xe9")] == "special"


def test_a_checkout_is_not_sent_where_no_git_can_tell_what_it_ignores(work, tmp_path, monkeypatch):
    checkout_with(tmp_path, {"a": "", ".gitignore": "b", "b": ""})
    monkeypatch.setenv("PATH", "/nonexistent")
    with pytest.raises(cuebus.CuebusError, match=r"Install git, or exclude \.git"):
        work(tmp_path, "true")
    assert work(tmp_path, "ls -A | xargs", exclude=".git").output == ".gitignore a\n"


def test_exclude_and_include_hold_and_what_is_named_goes(work, tmp_path):
    paths = ["docs/a", "docs/keep", "src/x", ".env", "build/a", "build/a.map", "build/id_rsa", "data/a"]
    checkout_with(tmp_path, {".gitignore": "build/\n.env\ndata/\n", **dict.fromkeys(paths, "")})
    options = {"exclude": ["docs", "*.map"], "include": ["docs/keep", "build"]}
    done = work(None, f"{LIST}; git status --short", files=[f"{tmp_path}/.", tmp_path / ".env"], **options)
    assert done.output == ".env .gitignore build/a docs/keep src/x\n"
    assert done.sent.stayed == {
        "build/a.map": "excluded",
        "build/id_rsa": "secret",
        "data/": "ignored",
        "docs/a": "excluded",
    }
    assert (
        work(None, LIST, files=[tmp_path / "data", tmp_path / "docs"], exclude="docs/a").output == "data/a docs/keep\n"
    )


def test_the_history_has_branches_and_tags_and_nothing_personal(work, tmp_path):
    sh(
        checkout_with(tmp_path, {"a": ""}),
        """git tag -am note v1; git branch other; git remote add origin https://me:hidden-1@example.org/r
        git config user.name hidden-2; echo hidden-3 > .git/hooks/pre-commit; echo hidden-4 > a; git stash -q
        echo hidden-5 > a; git commit -qam dropped; git reset -q --hard HEAD~""",
    )
    script = f"""git for-each-ref --format='%(refname)'; git fsck --no-progress
        (grep -ra hidden .git; {ALL_OBJECTS}) | grep -ac hidden- || true"""
    assert work(tmp_path, script).output == "refs/heads/main\nrefs/heads/other\nrefs/tags/v1\n0\n"


CHECKOUTS = {
    "linked worktree": ("git worktree add -q ../it", "second first"),
    "detached head": ("git clone -q . ../it; git -C ../it checkout -q HEAD~", "first"),
    "shallow": ("git clone -q --depth 1 file://$PWD ../it", "second"),
    "partial": (
        "git config uploadpack.allowfilter 1; git clone -q --filter=blob:none file://$PWD ../it",
        "second first",
    ),
    "sparse, with borrowed objects": ("git clone -q --shared --sparse . ../it", "second first"),
    "converted line ends": ("git clone -q -c core.autocrlf=true . ../it", "second first"),
    "filter": ("git clone -q -c filter.up.smudge=rev -c filter.up.clean=rev . ../it", "second first"),
    "SHA-256, with no commit": ("git init -q --object-format=sha256 ../it", ""),
}


@pytest.mark.parametrize("kind", CHECKOUTS)
def test_each_kind_of_checkout_goes_and_its_commits_come_back(work, tmp_path, kind):
    make, log = CHECKOUTS[kind]
    origin = checkout_with(tmp_path / "origin", {"a": "one\n", "d/b": "two\n", ".gitattributes": "b filter=up\n"})
    sh(origin, f"echo more >> a; git commit -qam second; {make}")
    script = "git status -s; echo log: $(git log --format=%s 2>/dev/null); touch new; git add .; git commit -qm agent"
    done = work(tmp_path / "it", script)
    assert done.output.split() == ["log:", *log.split()]
    assert done.task.apply(tmp_path / "it").branches == {".": [f"cuebus/{done.id}"]}
    shown = sh(tmp_path / "it", f"git fsck --no-progress; git show --name-status --format=%s cuebus/{done.id}")
    assert shown == "agent\n\nA\tnew\n"


def test_a_submodule_comes_too_and_its_commits_go_back_into_it(work, tmp_path):
    inner, folder = checkout_with(tmp_path / "inner", {"lib": "1\n"}), checkout_with(tmp_path / "outer", {"a": ""})
    sh(folder, f"git -c protocol.file.allow=always submodule add -q {inner} sub; git commit -qm with; touch sub/.env")
    done = work(folder, "git status --short; cd sub; ls -A; echo 2 >> lib; git commit -qam in-sub")
    assert (done.output, done.sent.histories) == (".git\nlib\n", 2)
    assert done.task.apply(folder).branches == {"sub": [f"cuebus/{done.id}"]}
    assert sh(folder / "sub", f"cat lib; git log --format=%s cuebus/{done.id}; git fsck") == "1\n2\nin-sub\nfirst\n"


@pytest.mark.parametrize("sender", ["python", "command"])
def test_a_subfolder_that_one_client_sent_is_applied_and_followed_up_by_the_other(work, job, cli, tmp_path, sender):
    ignored = "*.o\n/pkg/äpp/dist\n/top\npkg/*/gen/\n"
    root = checkout_with(tmp_path / "repo", {".gitignore": ignored, "pkg/äpp/a": lines(9), "other": "neighbour\n"})
    folder = root / "pkg/äpp"
    sh(
        folder,
        """git switch -qc side; echo b > b; git add b; git commit -qm $'sidé\\n\\nbody'; git switch -q main
        echo 10 >> a; git commit -qam app; git merge -q --no-edit side
        echo neighbour >> ../../other; git commit -qam neighbour""",
    )

    def by_python(script, earlier=""):
        return work(None, script, files=[folder], continue_task_id=earlier).id

    def by_command(script, earlier=""):
        text = job(("shell", {"command": f"set -e; {script}"}))
        return cli("submit", "--file", folder, *(["--continue", earlier] if earlier else []), text).strip()

    with cuebus.Client() as client:

        def output_of(task_id):
            events = client.task(task_id).events()
            return next(filter(None, [event.tool_call_finished.result for event in events]))

        one, other = (by_python, by_command) if sender == "python" else (by_command, by_python)
        first = one(
            f"""cd äpp; git rev-list --count HEAD; {ALL_OBJECTS} | grep -ac neighbour || true
            mkdir dist gen; touch x.o dist/x gen/x top; git status -s; echo 11 >> a; git add .; git commit -qm agent"""
        )
        assert output_of(first) == "4\n0\n?? top\n"
        sh(folder, "sed -i 1s/^/me/ a")
        if sender == "python":
            cli("apply", first, folder)
        else:
            assert client.task(first).apply(folder).ignored == ["äpp/dist/", "äpp/gen/", "äpp/x.o"]
        assert contents_of(folder) == {"a": "me" + lines(11), "b": "b\n", "top": ""}
        shown = sh(
            root, f"git fsck; git log --format=%s main..cuebus/{first}; git diff --name-only main cuebus/{first}"
        )
        assert [line.rstrip('"').rpartition("/")[2] for line in shown.splitlines()] == ["agent", "a", "top"]

        # That this counts as the person's deletion shows that both clients mean the same place.
        sh(folder, "rm top")
        second = other("cd äpp; ls a b top 2>/dev/null | xargs; git log -1 --format=%s; git commit -qam again", first)
        assert output_of(second) == "a b\nagent\n"
        places = client.call(cuebus.v1.ListSourcesRequest(task_id=second), cuebus.v1.ListSourcesResponse).sources
        assert len({source.place for source in places}) == 1
        assert client.task(second).apply(folder).branches == {"äpp": [f"cuebus/{second}"]}
        assert sh(root, f"git rev-parse cuebus/{second}~") == sh(root, f"git rev-parse cuebus/{first}")
