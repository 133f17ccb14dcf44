import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { folderWith, ROOT, run } from "../cli/helpers.ts";
import { checkoutWith, contentsOf, lines, sh, useStack } from "./kit.ts";

const { work, cuebus, job, env } = useStack();

describe("apply", () => {
  test("merges edits, deletions, renames, modes and changes of kind, and doing it again changes nothing", async () => {
    const folder = checkoutWith({
      ...{ both: lines(9), gone: "g", "old/only": lines(9, "o"), mine: lines(9, "m"), tool: "t", "dir/x": "x" },
      ...{ private: "p\n", "crlf\u00e9": "\xff\r\n2\r\n3\r\n" },
    });
    sh(folder, "chmod 600 private");
    const script = `echo task >> both; rm gone; mv old/only moved; echo task >> moved; rmdir old; echo task >> mine
      rm -r tool dir; mkdir tool empty; echo m > tool/main; echo d > dir; chmod u+x private; printf '4\\r\\n' >> crlf*; ln -s both link`;
    const { task } = await work(folder, script);
    sh(folder, "sed -i 1s/^/me/ both old/only mine crlf*; git mv mine renamed");
    await task.apply(folder);
    const expected = {
      ...{ both: `me${lines(9)}task\n`, moved: `me${lines(9, "o")}task\n`, renamed: `me${lines(9, "m")}task\n` },
      ...{
        "tool/main": "m\n",
        dir: "d\n",
        "private*": "p\n",
        link: "-> both",
        "crlf\u00e9": "me\xc3\xbf\r\n2\r\n3\r\n4\r\n",
      },
    };
    expect(contentsOf(folder)).toEqual(expected);
    expect([
      statSync(`${folder}/private`).mode & 0o777,
      existsSync(`${folder}/empty`),
      existsSync(`${folder}/old`),
    ]).toEqual([0o700, true, false]);
    expect(await task.apply(folder)).toMatchObject({ written: [], deleted: [], kept: [] });
  });

  test("names each conflict, writes nothing, and says what to do", async () => {
    const folder = checkoutWith({ lines: "1\n", deleted: "d\n", edited: "e\n", binary: "\0", fine: "", "d/x": "" });
    const script =
      "for f in lines deleted binary fine; do echo task >> $f; done; rm -r edited d; touch d; git commit -qam c";
    const { id } = await work(folder, script);
    sh(folder, "for f in lines edited binary d/y; do echo me >> $f; done; rm deleted");
    const before = contentsOf(folder);
    const { status, stderr } = await cuebus("apply", id, folder);
    expect([status, contentsOf(folder), sh(folder, "git branch")]).toEqual([1, before, "* main\n"]);
    expect(
      stderr
        .match(/^ {2}\w+/gm)
        ?.sort()
        .join(""),
    ).toBe("  binary  d  deleted  edited  lines");
    expect(stderr).toContain(`cuebus run --continue ${id} --file ${folder}/. --out ${folder} `);
  });

  test("never replaces what stayed behind, and keeps what the task never saw", async () => {
    const folder = folderWith({ ".env": "mine", "data/big": "mine", a: "" });
    const script = "mkdir data new; for f in .env data/big data/other report new/x; do echo task > $f; done";
    const { id } = await work(folder, script, { exclude: ["data"] });
    sh(folder, "printf later > report; printf older > report.~1~; printf file > new");
    const { status, stderr } = await cuebus("apply", id, folder);
    expect(contentsOf(folder)).toEqual({
      ...{ ".env": "mine", "data/big": "mine", a: "", "report.~1~": "older", "report.~2~": "later", "new.~1~": "file" },
      ...{ "data/other": "task\n", report: "task\n", "new/x": "task\n" },
    });
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/kept as report\.~2~\n.*stayed behind: \.env, data\/big\./s),
    ]);
  });

  test("does what the diff shows, and leaves ignored output in the task", async () => {
    const files = { ".gitignore": "dist/\n*.o\n", a: "1\n", gone: "x\n", "lib/k": "" };
    const [folder, twin] = [checkoutWith(files), checkoutWith(files)];
    const script = `echo 2 >> a; chmod +x a; rm gone; mkdir dist venv obj; echo '*' > venv/.gitignore
      touch dist/x venv/y obj/z.o lib/k.o lib/new; ln -s /etc/passwd out; ln -s .git/hooks in`;
    const { task, diff } = await work(folder, script);
    sh(twin, "git apply", await diff());
    const { ignored, skippedLinks } = await task.apply(folder);
    expect([ignored.sort(), skippedLinks.sort()]).toEqual([
      ["dist/", "lib/k.o", "obj/", "venv/"],
      ["in", "out"],
    ]);
    expect([contentsOf(folder), readdirSync(folder)]).toEqual([contentsOf(twin), [".git", ".gitignore", "a", "lib"]]);
    expect((await task.download(folder, { path: "dist" })).saved).toEqual(["dist/x"]);
  });

  test("runs nothing that the task wrote, and takes no hook or setting", async () => {
    const folder = checkoutWith({ "hooks/keep": "", a: "" });
    sh(folder, "git config core.hooksPath hooks");
    const before = sh(folder, "cat .git/config .git/HEAD .git/index .git/hooks/* | sha1sum");
    const script = `git switch -qc fix; git commit -qm one --allow-empty; git switch -qc other main; git commit -qm two --allow-empty; git gc -q
      mkdir .git/hooks .GIT; for f in hooks/reference-transaction .git/hooks/post-checkout .GIT/x; do echo 'touch ${folder}/ran' > $f; chmod +x $f; done
      git config core.fsmonitor hooks/reference-transaction`;
    const { task, id } = await work(folder, script);
    await task.apply(folder);
    await task.download(folder);
    expect(Object.keys(contentsOf(folder))).toEqual(["a", "hooks/keep", "hooks/reference-transaction*"]);
    expect(sh(folder, "cat .git/config .git/HEAD .git/index .git/hooks/* | sha1sum")).toBe(before);
    expect(sh(folder, "git branch --format='%(refname:short) %(subject)'")).toBe(
      `cuebus/${id} two\ncuebus/${id}-fix one\nmain first\n`,
    );
  });

  test("brings the commits though the person has rewritten and pruned the history that was sent", async () => {
    const folder = checkoutWith({ a: "" });
    const { task, id } = await work(folder, "git commit -qm by-agent --allow-empty");
    sh(folder, "git commit -q --amend -m again; git reflog expire --expire=now --all; git gc -q --prune=now");
    await task.apply(folder);
    expect(sh(folder, `git fsck; git log --format=%s cuebus/${id}`)).toBe("by-agent\nfirst\n");
  });

  test("says how to take the commits up, which leaves a clean checkout", async () => {
    const folder = checkoutWith({ a: "1\n" });
    const { id } = await work(folder, "echo 2 > a; touch b; git add .; git commit -qm by-agent");
    const [, command] = /your branch's with: (.*)/.exec((await cuebus("apply", id, folder)).stderr) ?? [];
    expect(sh("/", `${command} -q; cd ${folder}; git status -sb; git log --format=%s`)).toBe(
      "## main\nby-agent\nfirst\n",
    );
  });

  test("makes no repository, but brings the commits of the task's own into one that the person makes", async () => {
    const out = folderWith();
    const { task, id } = await work(undefined, "git init -q app; cd app; touch a; git add a; git commit -qm by-agent");
    expect([(await task.apply(out)).commitsLeft, readdirSync(`${out}/app`)]).toEqual([["app"], ["a"]]);
    sh(out, "git init -q app");
    await task.apply(out);
    expect(sh(`${out}/app`, `git log --format=%s cuebus/${id}`)).toBe("by-agent\n");
  });

  test("takes another project for none of the person's copies, and a clone for one", async () => {
    const folder = checkoutWith({ LICENSE: "same\n", README: lines(5) });
    const [other, clone] = [checkoutWith({ LICENSE: "same\n", README: "other\n" }), folderWith()];
    const { task } = await work(folder, "git rm -q LICENSE; git commit -qm gone");
    sh(clone, `git clone -q ${folder} .; echo me > README`);
    expect(await task.apply(other)).toMatchObject({ deleted: [], branches: [], commitsLeft: ["."] });
    expect(await task.apply(clone)).toMatchObject({ deleted: ["LICENSE"], branches: [{ folder: "." }] });
  });

  test("finds a folder that was sent by its name or through a link, and makes no copy of one inside itself", async () => {
    const root = folderWith({ "repo/src/a": "1\n", "real/b": "1\n", private: "" });
    sh(root, "ln -s real link");
    const named = await work(undefined, "echo 2 >> repo/src/a; touch report", { files: [`${root}/repo`] });
    const inside = await run(["apply", named.id], env(), `${root}/repo/src`);
    expect(inside).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`The files were sent from ${root}/repo.`),
    });
    await named.task.apply(`${root}/repo`);
    const linked = await work(undefined, "echo 2 >> link/b", { files: [`${root}/link`] });
    await linked.task.apply(root);
    expect(contentsOf(root)).toEqual({
      "repo/src/a": "1\n2\n",
      "repo/report": "",
      "real/b": "1\n2\n",
      link: "-> real",
      private: "",
    });
    // The way out of a conflict sends no more than was sent.
    sh(root, "echo me > real/b");
    expect((await cuebus("apply", linked.id, root)).stderr).toContain(` --file ${root}/link --out ${root} `);
  });

  test("carries an edit to the right one of equal files in a folder that has moved, and says so", async () => {
    const folder = folderWith({ "src/a/x": "same\n", "src/b/x": "same\n" });
    const { task } = await work(folder, "mv src lib");
    sh(folder, "echo me >> src/b/x");
    expect((await task.apply(folder)).moved).toEqual([{ from: "src/b/x", to: "lib/b/x" }]);
    expect(contentsOf(folder)).toEqual({ "lib/a/x": "same\n", "lib/b/x": "same\nme\n" });
  });

  test("reaches a folder on another device through the link that named it, and writes no file twice", async () => {
    const [root, far] = [folderWith(), mkdtempSync("/dev/shm/cuebus-test-")];
    onTestFinished(() => rmSync(far, { recursive: true }));
    sh(root, `echo 1 > ${far}/a; ln -s ${far} link`);
    const first = await work(undefined, "echo 2 >> link/a", { files: [`${root}/link`] });
    await first.task.apply(root);
    const second = await work(undefined, "echo 3 >> link/a", { continueTaskId: first.id });
    await second.task.apply(`${root}/link`);
    const third = await work(undefined, "echo 4 | tee -a a link/a", { continueTaskId: second.id });
    await expect(third.task.apply(`${root}/link`)).rejects.toThrow("which are one file here");
    expect(contentsOf(far)).toEqual({ a: "1\n2\n3\n" });
  });

  test("follows no move into a file that was excluded", async () => {
    const folder = folderWith({ conf: lines(9), "conf.prod": `secret\n${lines(9)}` });
    const { task } = await work(folder, "echo task >> conf", { exclude: ["*.prod"] });
    sh(folder, "rm conf");
    await expect(task.apply(folder)).rejects.toMatchObject({ conflicts: [{ path: "conf" }] });
  });

  test("ignores what the person's git does, but nothing that is tracked, and brings a stash back", async () => {
    const folder = checkoutWith({ ".gitignore": "*.gen\n", "node_modules/v/x": "1\n" });
    sh(folder, "echo '*.o' > .git/info/exclude; echo mine > draft; git branch cuebus");
    const script = "git stash -qu; touch a.o a.gen forced.gen; git add -f forced.gen; echo 2 >> node_modules/v/x";
    const { task, id } = await work(folder, script);
    const { written, ignored } = await task.apply(folder);
    expect([written, ignored.sort()]).toEqual([
      ["forced.gen", "node_modules/v/x"],
      ["a.gen", "a.o"],
    ]);
    expect(sh(folder, `git stash apply -q cuebus-${id}-stash >/dev/null; cat draft`)).toBe("mine\n");
  });

  test("merges in a copy of the folder too", async () => {
    const files = { a: lines(5), b: "b" };
    const [folder, copy] = [folderWith(files), folderWith({ ...files, a: `me\n${lines(5)}` })];
    await (await work(folder, "echo task >> a")).task.apply(copy);
    expect(contentsOf(copy)).toEqual({ a: `me\n${lines(5)}task\n`, b: "b" });
  });

  test.each([[["--out"]], [["--changed", "--out"]]])("files %j is the same merge", async (flags) => {
    const folder = checkoutWith({ a: lines(5), b: "b\n" });
    const { id } = await work(folder, "echo task >> a");
    sh(folder, "sed -i 1s/^/me/ a b");
    expect((await cuebus("files", id, ...flags, folder)).status).toBe(0);
    expect(contentsOf(folder)).toEqual({ a: `me${lines(5)}task\n`, b: "meb\n" });
  });

  test("a second run into an output folder replaces the first one's files, and keeps them", async () => {
    const folder = checkoutWith({ a: "1\n", b: "b" });
    for (const word of ["one", "two"]) {
      const { prompt } = job(`echo ${word} | tee a report; echo same > same; git commit -qam ${word}`);
      const ran = await cuebus("run", "--file", `${folder}/.`, "--exclude", "out", "--out", `${folder}/out`, prompt);
      expect(ran).toMatchObject({ status: 0, stderr: expect.stringContaining("is not their checkout") });
    }
    expect(contentsOf(`${folder}/out`)).toEqual({
      a: "two\n",
      "a.~1~": "one\n",
      report: "two\n",
      "report.~1~": "one\n",
      same: "same\n",
    });
  });

  /** Applies in a process of its own, in which `end` happens in place of one of the renames. */
  async function interrupted(renames: number, end: string) {
    const folder = folderWith({ a: lines(9), old: lines(9, "o"), tool: "t", gone: "g" });
    const { task, id } = await work(folder, "echo task >> a; mv old new; rm tool gone; mkdir tool; touch tool/x made");
    sh(folder, "sed -i 1s/^/me/ a old; printf me > made");
    const before = contentsOf(folder);
    const program = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
      const rename = fs.renameSync; let count = 0;
      fs.renameSync = (...paths) => { if (count++ === ${renames}) ${end}; rename(...paths); }; syncBuiltinESMExports();
      const { CuebusClient } = await import(${JSON.stringify(join(ROOT, "libs/client/src/index.ts"))});
      await new CuebusClient().task("${id}").apply(".").catch((error) => console.log(error.message));`;
    const said = await new Promise<string>((done) => {
      execFile(process.execPath, ["--input-type=module", "-e", program], { cwd: folder, env: env() }, (error, out) =>
        done(error?.signal ?? out),
      );
    });
    return { task, folder, before, said };
  }

  test("that fails at its last write takes the others back", async () => {
    const { folder, before, said } = await interrupted(7, 'throw new Error("the disk is full")');
    expect([said, contentsOf(folder)]).toEqual([
      expect.stringContaining("tool/x: the disk is full. Nothing was changed"),
      before,
    ]);
  });

  test.each([1, 4, 7])("that is killed after %i renames is finished by the next", async (renames) => {
    const { task, folder, said } = await interrupted(renames, 'process.kill(process.pid, "SIGKILL")');
    await task.apply(folder);
    const expected = { a: `me${lines(9)}task\n`, new: `me${lines(9, "o")}`, "tool/x": "", made: "", "made.~1~": "me" };
    expect([said, contentsOf(folder)]).toEqual(["SIGKILL", expected]);
  });
});

describe("a follow-up", () => {
  test.each([
    ["not applied", async () => {}],
    ["applied", ({ task }, folder) => task.apply(folder)],
    ["applied as a patch", async ({ diff }, folder) => sh(folder, "git apply", await diff())],
  ])("is right when the earlier task was %s, with new files or without", async (_, take) => {
    for (const sends of [false, true]) {
      const folder = checkoutWith({ a: lines(9), undone: "u\n", mine: "m\n", dropped: "d\n" });
      const first = await work(folder, "echo one >> a; echo one | tee undone made kept");
      await take(first, folder);
      sh(folder, "sed -i 1s/^/me/ a mine; rm dropped; echo n > new");
      const script = "ls | xargs; head -qn1 a mine; tail -n1 a; sed -i s/one/two/ a; echo u > undone; rm made";
      const second = await work(sends ? folder : undefined, script, { continueTaskId: first.id });
      const [files, tops] = sends
        ? ["a kept made mine new undone", "me1\nmem"]
        : ["a dropped kept made mine undone", "1\nm"];
      expect(second.output).toBe(`${files}\n${tops}\none\n`);
      expect(second.prompt.includes("Changed: a, mine\nAdded: new\nDeleted: dropped\n")).toBe(sends);
      await second.task.apply(folder);
      expect(contentsOf(folder)).toEqual({
        a: `me${lines(9)}two\n`,
        undone: "u\n",
        mine: "mem\n",
        new: "n\n",
        kept: "one\n",
      });
    }
  });

  test("takes it as meant when the person undoes what they have applied", async () => {
    const folder = checkoutWith({ a: "1\n", ".gitignore": "build\n" });
    const first = await work(folder, "echo 2 >> a; echo m > made; echo m > edited; touch build");
    await first.task.apply(folder);
    sh(folder, "git checkout -q a; rm made; echo me > edited");
    const second = await work(folder, "cat a edited; ls | xargs; touch b", { continueTaskId: first.id });
    expect(second.output).toBe("1\nme\na build edited\n");
    expect((await second.diff()).toString().match(/^diff .*/gm)).toEqual(["diff --git a/b b/b"]);
  });

  test("is right when the earlier task is applied only after the follow-up was sent", async () => {
    const folder = checkoutWith({ a: lines(9) });
    const first = await work(folder, "echo one >> a");
    sh(folder, "sed -i 1s/^/me/ a");
    const second = await work(folder, "sed -i s/one/two/ a", { continueTaskId: first.id });
    for (const { task } of [first, second]) await task.apply(folder);
    expect(contentsOf(folder)).toEqual({ a: `me${lines(9)}two\n` });
  });

  test("gives the agent both sides of a conflict, and its markers never reach the person", async () => {
    const folder = checkoutWith({ a: "1\n", b: "b\n" });
    const first = await work(folder, "echo task | tee a b");
    sh(folder, "echo me > a; rm b");
    const second = await work(folder, "cat a ../notes/replaced/*/b", { continueTaskId: first.id });
    expect(second.output).toMatch(/^<{7} .*\ntask\n={7}\nme\n>{7} .*\ntask\n$/);
    expect([second.sent.conflicts, second.prompt]).toEqual([
      ["a", "b"],
      expect.stringContaining("resolve the markers first: a"),
    ]);
    await expect(second.task.apply(folder)).rejects.toMatchObject({ conflicts: [{ path: "a" }] });
    await (await work(folder, "echo both > a", { continueTaskId: second.id })).task.apply(folder);
    expect(contentsOf(folder)).toEqual({ a: "both\n" });
  });

  test("that comes to ignore an applied file leaves it alone, as its sibling does what it has changed", async () => {
    const folder = checkoutWith({ a: "1\n" });
    const first = await work(folder, "echo data > results; echo 2 > a");
    const [second, sibling] = [
      await work(undefined, "echo 3 > a", { continueTaskId: first.id }),
      await work(undefined, "echo results > .gitignore", { continueTaskId: first.id }),
    ];
    for (const { task } of [second, sibling]) await task.apply(folder);
    expect(contentsOf(folder)).toEqual({ a: "3\n", results: "data\n", ".gitignore": "results\n" });
  });

  test("keeps back what was excluded before, until it is included", async () => {
    const folder = folderWith({ a: "", customers: "" });
    const first = await work(folder, "true", { exclude: ["customers"] });
    const second = await work(folder, "ls", { continueTaskId: first.id });
    const third = await work(folder, "ls", { continueTaskId: second.id, include: ["customers"] });
    expect([second.output, third.output]).toEqual(["a\n", "a\ncustomers\n"]);
  });

  test("keeps both sides' commits, and sends only the new history", async () => {
    const folder = checkoutWith({ a: "", b: "" });
    const first = await work(folder, "echo 1 > a; git commit -qam one");
    const second = await work(
      folder,
      "ls .git/objects/pack/*.pack | wc -l; echo 2 > a; git commit -qam two; git gc -q",
      { continueTaskId: first.id },
    );
    expect(second.output).toBe("1\n");
    sh(folder, "echo me > b; git commit -qam mine");
    const script = `git fsck --no-progress; git log --format=%s | xargs; git log --format=%s cuebus/${second.id} | xargs; git status --short; git commit -qam three`;
    const third = await work(folder, script, { continueTaskId: second.id });
    expect([third.output, third.prompt]).toEqual([
      "mine first\ntwo one first\n M a\n",
      expect.stringContaining(`Your earlier commits are on cuebus/${second.id}`),
    ]);
    await third.task.apply(folder);
    expect(
      sh(
        folder,
        `git fsck; git log -1 --format=%s main; git log --format=%s cuebus/${third.id} | xargs; git log -1 --format=%s cuebus/${second.id}`,
      ),
    ).toBe("mine\nthree mine first\ntwo\n");
  });

  test("deletes only what its own folders lack", async () => {
    const [folder, other] = [checkoutWith({ "src/a": "", "src/b": "", "docs/c": "", d: "" }), folderWith({ spec: "" })];
    const first = await work(undefined, "true", { files: [`${folder}/.`, `${other}/spec`] });
    sh(folder, "rm src/b d");
    const list = "find . -path ./.git -prune -o -type f -print | sort | xargs";
    const second = await work(undefined, list, { continueTaskId: first.id, files: [`${folder}/src`] });
    expect(second.output).toBe("./d ./docs/c ./spec ./src/a\n");
    const third = await work(folder, list, { continueTaskId: second.id, exclude: ["docs"] });
    expect(third.output).toBe("./docs/c ./spec ./src/a\n");
  });

  test("into an output folder leaves the person's edits there alone, and fills it again once it is emptied", async () => {
    const out = folderWith();
    const first = await work(undefined, "echo 1 | tee a b c");
    await first.task.apply(out);
    sh(out, "echo me >> a; rm c");
    const second = await work(undefined, "echo 2 > b", { continueTaskId: first.id });
    await second.task.apply(out);
    expect(contentsOf(out)).toEqual({ a: "1\nme\n", b: "2\n" });
    sh(out, "rm *");
    await second.task.apply(out);
    expect(contentsOf(out)).toEqual({ a: "1\n", b: "2\n", c: "1\n" });
  });
});
