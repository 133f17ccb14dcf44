import asyncio
import errno
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import cuebus
from folders import checkout_with, contents_of, folder_with, lines, sh


def test_edits_deletions_renames_modes_and_kinds_are_merged_and_only_once(work_on_both, tmp_path):
    files = {"both": lines(9), "gone": "g", "old/only": lines(9, "o"), "mine": lines(9, "m"), "tool": "t", "dir/x": "x"}
    sh(checkout_with(tmp_path, {**files, "private": "p\n", "crlfé": "\udcff\r\n2\r\n3\r\n"}), "chmod 600 private")
    done = work_on_both(
        tmp_path,
        """echo task >> both; rm gone; mv old/only moved; echo task >> moved; rmdir old; echo task >> mine
        rm -r tool dir; mkdir tool empty; echo m > tool/main; echo d > dir; chmod u+x private; printf '4\\r\\n' >> crlf*
        ln -s both link; touch "$(printf 'caf\\351')"; git commit -qam agent""",
    )
    sh(tmp_path, "sed -i 1s/^/me/ both old/only mine crlf*; git mv mine renamed")
    applied = done.task.apply(tmp_path)
    assert contents_of(tmp_path) == {
        "both": f"me{lines(9)}task\n",
        "moved": f"me{lines(9, 'o')}task\n",
        "renamed": f"me{lines(9, 'm')}task\n",
        "crlfé": "me\udcff\r\n2\r\n3\r\n4\r\n",
        **{"tool/main": "m\n", "dir": "d\n", "private*": "p\n", "link": "-> both", "caf\udce9": ""},
    }
    assert sh(tmp_path, "stat -c %a private; find . -name .git -prune -o -type d -print | sort") == (
        "700\n.\n./empty\n./tool\n"
    )
    assert applied.merged == ["both", "crlfé", "moved", "renamed"]
    assert applied.moved == {"old/only": "moved", "mine": "renamed"}
    assert applied.branches == {".": [f"cuebus/{done.id}"]}
    again = done.task.apply(tmp_path)
    assert (again.written, again.deleted, again.kept, again.branches) == ([], [], {}, {})


def test_each_conflict_is_named_and_nothing_is_written(work, tmp_path):
    checkout_with(tmp_path, {"lines": "1\n", "deleted": "d\n", "edited": "e\n", "binary": "\0", "fine": "", "d/x": ""})
    script = "for f in lines deleted binary fine; do echo task >> $f; done; rm -r edited d; touch d; git commit -qam c"
    done = work(tmp_path, script)
    sh(tmp_path, "for f in lines edited binary d/y; do echo me >> $f; done; rm deleted")
    before = contents_of(tmp_path)
    with pytest.raises(cuebus.ConflictError, match="lines: you and the task changed the same lines") as raised:
        done.task.apply(tmp_path)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.reason, sorted(error.conflicts)) == ("CONFLICT", ["binary", "d", "deleted", "edited", "lines"])
    assert (contents_of(tmp_path), sh(tmp_path, "git branch")) == (before, "* main\n")


def test_a_follow_up_settles_a_conflict_and_its_markers_never_reach_the_person(work_on_both, tmp_path):
    folder = checkout_with(tmp_path / "repo", {"a": "1\n"})
    first = work_on_both(None, "echo task > repo/a", files=folder)
    sh(folder, "echo me > a")
    with pytest.raises(cuebus.ConflictError) as raised:
        first.task.apply(folder)
    second = work_on_both(None, "grep -v ... repo/a", files=raised.value.files, continue_task_id=first.id)
    assert (second.output, second.sent.conflicts) == ("me\n", ["repo/a"])
    with pytest.raises(cuebus.ConflictError, match="markers"):
        second.task.apply(folder)
    work_on_both(None, "echo both > repo/a", continue_task_id=second.id).task.apply(folder)
    assert contents_of(folder) == {"a": "both\n"}


def test_what_stayed_behind_is_never_replaced_and_what_the_task_never_saw_is_kept(work, tmp_path):
    folder_with(tmp_path, {".env": "mine", "data/big": "mine", "a": ""})
    script = "mkdir data new; for f in .env data/big data/other report new/x; do echo task > $f; done"
    done = work(tmp_path, script, exclude=["data"])
    sh(tmp_path, "printf later > report; printf older > report.~1~; printf file > new")
    applied = done.task.apply(tmp_path)
    assert contents_of(tmp_path) == {
        **{".env": "mine", "data/big": "mine", "a": "", "report.~1~": "older", "report.~2~": "later"},
        **{"new.~1~": "file", "data/other": "task\n", "report": "task\n", "new/x": "task\n"},
    }
    assert (applied.kept, applied.stayed) == ({"new": "new.~1~", "report": "report.~2~"}, [".env", "data/big"])


def test_ignored_output_and_links_that_lead_out_stay_in_the_task_and_a_stash_comes_back(work, tmp_path):
    sh(checkout_with(tmp_path, {".gitignore": "dist/\n"}), "echo '*.o' > .git/info/exclude; echo mine > draft")
    sh(tmp_path, "git branch cuebus")
    done = work(tmp_path, "git stash -qu; mkdir dist; touch dist/x a.o new; ln -s ../up out; ln -s .git/hooks in")
    applied = done.task.apply(tmp_path)
    assert (applied.written, applied.ignored, applied.skipped_links) == (["new"], ["a.o", "dist/"], ["in", "out"])
    assert sh(tmp_path, f"git stash apply -q cuebus-{done.id}-stash >/dev/null; cat draft") == "mine\n"
    assert done.task.download(tmp_path, "dist") == [tmp_path / "dist/x"]


def test_nothing_that_the_task_wrote_is_run_and_no_hook_or_setting_comes_back(work, tmp_path):
    sh(checkout_with(tmp_path, {"hooks/keep": "", "a": ""}), "git config core.hooksPath hooks")
    state = "cat .git/config .git/HEAD .git/index .git/hooks/* | sha1sum"
    before = sh(tmp_path, state)
    done = work(
        tmp_path,
        f"""git switch -qc fix; git commit -qm one --allow-empty; git switch -qc other main
        git commit -qm two --allow-empty; git gc -q; mkdir .git/hooks .GIT
        for f in hooks/reference-transaction .git/hooks/post-checkout .GIT/x; do
          echo 'touch {tmp_path}/ran' > $f; chmod +x $f
        done; git config core.fsmonitor hooks/reference-transaction""",
    )
    done.task.apply(tmp_path)
    done.task.download(tmp_path)
    assert sorted(contents_of(tmp_path)) == ["a", "hooks/keep", "hooks/reference-transaction*"]
    assert sh(tmp_path, state) == before
    branches = sh(tmp_path, "git branch --format='%(refname:short) %(subject)'")
    assert branches == f"cuebus/{done.id} two\ncuebus/{done.id}-fix one\nmain first\n"


def test_commits_come_back_though_the_history_that_was_sent_has_been_pruned(work, tmp_path):
    done = work(checkout_with(tmp_path, {"a": ""}), "git commit -qm agent --allow-empty")
    sh(tmp_path, "git commit -q --amend -m again; git reflog expire --expire=now --all; git gc -q --prune=now")
    done.task.apply(tmp_path)
    assert sh(tmp_path, f"git fsck; git log --format=%s cuebus/{done.id}") == "agent\nfirst\n"


def test_a_clone_is_a_copy_and_another_project_is_none(work, tmp_path):
    folder = checkout_with(tmp_path / "sent", {"LICENSE": "same\n", "README": lines(5)})
    other = checkout_with(tmp_path / "other", {"LICENSE": "same\n", "README": "other\n"})
    done = work(folder, "git rm -q LICENSE; git commit -qm gone")
    sh(tmp_path, "git clone -q sent clone; echo me > clone/README; mkdir copy; cp sent/[LR]* copy")
    outcomes = [done.task.apply(one) for one in (other, tmp_path / "clone", tmp_path / "copy")]
    assert [(one.deleted, list(one.branches), one.commits_left) for one in outcomes] == [
        ([], [], ["."]),
        (["LICENSE"], ["."], []),
        (["LICENSE"], [], ["."]),
    ]


def test_a_folder_is_found_by_its_name_and_gets_no_copy_inside_itself(work, tmp_path, monkeypatch):
    folder = folder_with(tmp_path / "repo", {"src/a": "1\n"})
    done = work(None, "echo 2 >> repo/src/a; touch report", files=[folder])
    monkeypatch.chdir(folder / "src")
    with pytest.raises(cuebus.CuebusError, match=f"The files were sent from {folder}"):
        done.task.apply()
    monkeypatch.chdir(folder)
    done.task.apply()
    assert contents_of(tmp_path) == {"repo/src/a": "1\n2\n", "repo/report": ""}
    assert done.task.download(".") == [folder / "src/a", folder / "report"]
    twins = work(None, "mkdir src; echo 3 > src/a; echo 4 > repo/src/a", files=[folder])
    with pytest.raises(cuebus.ConflictError, match="one file here"):
        twins.task.apply()


@pytest.mark.parametrize("into", [".", "link"])
def test_a_link_that_was_named_is_followed_back(work, tmp_path, into):
    sh(folder_with(tmp_path, {"real/b": "1\n"}), "ln -s real link")
    work(None, "echo 2 >> link/b", files=[tmp_path / "link"]).task.apply(tmp_path / into)
    assert contents_of(tmp_path) == {"real/b": "1\n2\n", "link": "-> real"}


def test_a_folder_that_went_under_another_name_is_merged_and_followed_up(work, tmp_path):
    files = {"in/it": checkout_with(tmp_path, {"a": lines(9), "b": "", "in": ""})}
    first = work(None, "cd in/it; echo task >> a; git commit -qam agent", files=files)
    sh(tmp_path, "sed -i 1s/^/me/ a; rm b")
    second = work(None, "ls in/it | xargs", files=files, continue_task_id=first.id)
    assert second.output == "a in\n"
    assert list(second.task.apply(tmp_path).branches) == ["in/it"]
    assert contents_of(tmp_path) == {"a": f"me{lines(9)}task\n", "in": ""}


def test_nothing_is_written_through_a_link(work, tmp_path):
    done = work(None, "mkdir out; echo task | tee out/file file")
    sh(folder_with(tmp_path, {"outside/file": "mine"}), "mkdir in; ln -s ../outside in/out; ln -s out/file in/file")
    with pytest.raises(cuebus.ConflictError, match="out: it is a link here"):
        done.task.download(tmp_path / "in")
    done.task.download(tmp_path / "in", "file")
    kept = {"in/out": "-> ../outside", "in/file.~1~": "-> out/file", "outside/file": "mine"}
    assert contents_of(tmp_path) == {**kept, "in/file": "task\n"}


@pytest.mark.parametrize("changed_only", [False, True])
def test_a_download_is_the_same_merge(work, tmp_path, changed_only):
    done = work(checkout_with(tmp_path, {"a": lines(5), "b": "b\n"}), "echo task >> a; echo n > ../notes/n")
    sh(tmp_path, "sed -i 1s/^/me/ a b")
    saved = done.task.download(tmp_path, changed_only=changed_only)
    assert saved == [tmp_path / name for name in ("a" if changed_only else "ab")]
    with pytest.raises(NotADirectoryError):
        done.task.download(tmp_path / "a")
    assert done.task.download(tmp_path, "../notes") == [tmp_path / "notes/n"]
    assert contents_of(tmp_path) == {"a": f"me{lines(5)}task\n", "b": "meb\n", "notes/n": "n\n"}


def test_a_task_that_has_not_ended_is_not_applied(client, job, tmp_path):
    task = client.submit(job(("ask_user", {"question": "Which one?"})))
    with pytest.raises(cuebus.CuebusError, match="has not ended"):
        task.apply(tmp_path)
    task.cancel()


RENAMES = 8
FINISHED = {"a": f"me{lines(9)}task\n", "new": f"me{lines(9, 'o')}", "tool/x": "", "made": "", "made.~1~": "me"}


@pytest.fixture
def busy(work, tmp_path):
    """A task whose apply takes each kind of step."""
    folder_with(tmp_path, {"a": lines(9), "old": lines(9, "o"), "tool": "t", "gone": "g"})
    done = work(tmp_path, "echo task >> a; mv old new; rm tool gone; mkdir tool; touch tool/x made")
    sh(tmp_path, "sed -i 1s/^/me/ a old; printf me > made")
    return done.task


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "The disk is full"), KeyboardInterrupt()], ids=repr)
def test_a_failure_at_any_rename_takes_the_others_back(busy, tmp_path, monkeypatch, fault):
    before, replace = contents_of(tmp_path), os.replace

    def failing(*paths):
        is_due = next(countdown, None) == 0
        # An interrupt can come just after the rename.
        if not is_due or isinstance(fault, KeyboardInterrupt):
            replace(*paths)
        if is_due:
            raise fault

    monkeypatch.setattr(os, "replace", failing)
    for renames in range(RENAMES):
        countdown = iter(range(renames, -1, -1))
        with pytest.raises(type(fault), match="full, so nothing was changed" if fault.args else None):
            busy.apply(tmp_path)
        assert contents_of(tmp_path) == before
    busy.apply(tmp_path)
    assert contents_of(tmp_path) == FINISHED


@pytest.mark.parametrize("renames", [1, 5])
def test_an_apply_that_is_killed_is_finished_by_the_next(busy, tmp_path, tmp_path_factory, renames):
    program = f"""import os, cuebus
replace, left = os.replace, iter(range({renames}, -1, -1))
os.replace = lambda *paths: replace(*paths) if next(left) else os.kill(os.getpid(), 9)
cuebus.Client().task("{busy.id}").apply()"""
    env = {**os.environ, "TMPDIR": str(tmp_path_factory.mktemp("store"))}
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=env).returncode == -signal.SIGKILL
    busy.apply(tmp_path)
    assert contents_of(tmp_path) == FINISHED


def test_an_edit_during_an_apply_is_not_lost(busy, tmp_path, monkeypatch):
    before = contents_of(tmp_path)
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / "gone").write_text("just now"))
    with pytest.raises(cuebus.CuebusError, match="gone changed just now"):
        busy.apply(tmp_path)
    assert contents_of(tmp_path) == {**before, "gone": "just now"}


def test_the_asyncio_client_leaves_disk_and_git_to_threads(job, loop, tmp_path, monkeypatch):
    threads = set()

    def noted(function):
        return lambda *args, **options: (threads.add(threading.get_ident()), function(*args, **options))[1]

    async def scenario():
        async with cuebus.AsyncClient() as client:
            with monkeypatch.context() as patch:
                for owner, name in [(subprocess, "run"), (Path, "open"), (os, "lstat"), (os, "stat"), (os, "scandir")]:
                    patch.setattr(owner, name, noted(getattr(owner, name)))
                task = await client.submit(text, files=f"{tmp_path}/.")
                await task.result()
                assert (await task.apply(tmp_path)).branches
                assert await task.download(tmp_path / "out")

    checkout_with(tmp_path, {"a": ""})
    text = job(("shell", {"command": "echo 1 > a; git commit -qam agent"}))
    loop.run_until_complete(scenario())
    assert threads
    assert threading.get_ident() not in threads


def test_a_cancelled_apply_ends_only_once_its_writes_have(busy, loop, tmp_path, monkeypatch):
    is_writing, may_go_on = threading.Event(), threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: (is_writing.set(), may_go_on.wait()))

    async def scenario():
        async with cuebus.AsyncClient() as client:
            applying = asyncio.create_task(client.task(busy.id).apply(tmp_path))
            await asyncio.to_thread(is_writing.wait)
            applying.cancel()
            await client.task(busy.id).get()
            has_ended = applying.done()
            may_go_on.set()
            with pytest.raises(asyncio.CancelledError):
                await applying
            assert (has_ended, contents_of(tmp_path)) == (False, FINISHED)

    loop.run_until_complete(scenario())


@pytest.mark.parametrize("earlier", ["not applied", "applied", "patched in"])
def test_a_follow_up_brings_each_sides_work_once(work, tmp_path, earlier):
    checkout_with(tmp_path, {"a": lines(9), "undone": "u\n", "mine": "m\n", "dropped": "d\n"})
    first = work(tmp_path, "echo one >> a; echo one | tee undone made kept")
    if earlier == "applied":
        first.task.apply(tmp_path)
    elif earlier == "patched in":
        subprocess.run(["git", "apply"], cwd=tmp_path, input=first.task.diff(), check=True)
    sh(tmp_path, "sed -i 1s/^/me/ a mine; rm dropped; echo n > new")
    script = "ls | xargs; head -qn1 a mine; tail -n1 a; sed -i s/one/two/ a; echo u > undone; rm made"
    second = work(tmp_path, script, continue_task_id=first.id)
    assert second.output == "a kept made mine new undone\nme1\nmem\none\n"
    second.task.apply(tmp_path)
    expected = {"a": f"me{lines(9)}two\n", "undone": "u\n", "mine": "mem\n", "new": "n\n", "kept": "one\n"}
    assert contents_of(tmp_path) == expected


def test_what_was_excluded_stays_back_in_follow_ups_until_it_is_included(work, tmp_path):
    first = work(folder_with(tmp_path, {"a": "", "customers": ""}), "true", exclude=["customers"])
    second = work(tmp_path, "ls", continue_task_id=first.id)
    third = work(tmp_path, "ls", continue_task_id=second.id, include=["customers"])
    assert (second.output, third.output) == ("a\n", "a\ncustomers\n")


def test_a_follow_up_keeps_both_sides_commits_and_sends_only_the_new_history(work, tmp_path):
    first = work(checkout_with(tmp_path, {"a": "", "b": ""}), "echo 1 > a; git commit -qam one")
    sh(tmp_path, "echo me > b; git commit -qam mine")
    script = "git fsck --no-progress; git count-objects -v | grep in-pack; git commit -qam two"
    second = work(tmp_path, script, continue_task_id=first.id)
    assert second.output == "in-pack: 6\n"
    second.task.apply(tmp_path)
    log = f"git fsck; git log --format=%s cuebus/{second.id} | xargs; git log --format=%s cuebus/{first.id} | xargs"
    assert sh(tmp_path, log) == "two mine first\none first\n"


def test_an_output_folder_keeps_the_persons_edits_and_is_filled_again_once_it_is_emptied(work, tmp_path):
    first = work(None, "echo 1 | tee a b c")
    first.task.apply(tmp_path)
    sh(tmp_path, "echo me >> a; rm c")
    second = work(None, "echo 2 > b", continue_task_id=first.id)
    second.task.apply(tmp_path)
    assert contents_of(tmp_path) == {"a": "1\nme\n", "b": "2\n"}
    sh(tmp_path, "rm *")
    second.task.apply(tmp_path)
    assert contents_of(tmp_path) == {"a": "1\n", "b": "2\n", "c": "1\n"}


def test_the_manuals_example_settles_a_conflict(job, tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text()
    example = manual.split("## Files")[1].split("```")[1].removeprefix("python")
    for words, command in [("Make the tests pass.", "echo task > a"), ("Take in my edits.", "echo both > a")]:
        example = example.replace(words, job(("shell", {"command": command})))
    monkeypatch.chdir(checkout_with(tmp_path, {"a": "1\n", "data/x": ""}))
    exec(
        example.replace("    try:", "    edit()\n    try:"), {"cuebus": cuebus, "edit": lambda: sh(".", "echo me > a")}
    )
    assert (capsys.readouterr().out, Path("a").read_text()) == ("{'data/': 'excluded'}\n['a']\n", "both\n")
