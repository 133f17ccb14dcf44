import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folderWith, runHere } from "../cli/helpers.ts";
import { checkoutWith, lines, sh, useStack } from "./kit.ts";

const { work, cuebus, job, env } = useStack();
const LIST = "find . -name .git -prune -o ! -type d -print | cut -c3- | LC_ALL=C sort | xargs";
const ALL_OBJECTS = "git cat-file --batch-all-objects --batch";
const KEY = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }) as string;

describe("a folder", () => {
  test("outside a checkout goes without secrets, and without what its .gitignore files name", async () => {
    const folder = folderWith({
      ...{ ".env": "x", "app/.env.local": "x", ".env.example": "", ".ssh/config": "", id_rsa: "", deploy: KEY },
      ...{ "account.json": JSON.stringify({ private_key: KEY }), "parser.py": '"-----BEGIN PRIVATE KEY-----"\n' },
      ...{ ".gitignore": "\uFEFF*.log\r\nbuild/\r\n", "a.log": "", "build/x": "", "app/build/y": "", "app/tmp": "" },
      ...{ "app/.gitignore": "!keep.log\n/tmp\n", "app/keep.log": "", "app/deep/tmp": "" },
    });
    const { output, sent } = await work(folder, LIST);
    expect(output).toBe(".env.example .gitignore app/.gitignore app/deep/tmp app/keep.log parser.py\n");
    const stayed = (why) => sent.stayed.filter(({ reason }) => reason === why).map(({ path }) => path);
    expect(stayed("secret")).toEqual([".env", ".ssh/", "account.json", "app/.env.local", "deploy", "id_rsa"]);
    expect(stayed("ignored")).toEqual(["a.log", "app/build/", "app/tmp", "build/"]);
  });

  test("in a checkout goes as git sees it, and git sees the same changes there", async () => {
    const folder = checkoutWith({ a: "", gone: "", "test/.env": "fixture", ".npmrc": "", "node_modules/v/x": "" });
    sh(
      folder,
      `echo '*.o' > .gitignore; touch forced.o; git add -f .gitignore forced.o; git commit -qm second
      echo mine > .git/info/exclude; touch mine b.o new; mkdir empty; echo staged > a; git add a; rm gone
      echo token-1 > .npmrc; echo token-2 > .env; git add .env .npmrc`,
    );
    const script = `${LIST}; ls -d empty; git status --short; ${ALL_OBJECTS} | grep -ac token- || true`;
    const { output } = await work(folder, script, { skipFolders: ["node_modules"] });
    expect(output).toBe(".gitignore a forced.o new node_modules/v/x test/.env\nempty\nM  a\n D gone\n?? new\n0\n");
  });

  test("keeps back a key in a tracked file, a bare repository's settings, and a name that is not UTF-8", async () => {
    const folder = checkoutWith({ "account.json": "{}", fixture: KEY });
    writeFileSync(`${folder}/account.json`, JSON.stringify({ private_key: KEY }));
    sh(folder, "git init -q --bare --template= m.git; touch $'caf\\351'; git add caf*; git commit -qm name");
    const { output, sent } = await work(folder, `${LIST}; git status --short`);
    expect(output).toBe("fixture m.git/HEAD\n?? m.git/\n");
    expect(sent.stayed.map(({ path }) => path)).toEqual(["account.json", "caf\ufffd", "m.git/config"]);
  });

  test("in a checkout is not sent where no git can tell what it ignores", async () => {
    const folder = checkoutWith({ a: "" });
    vi.stubEnv("PATH", "/nonexistent");
    onTestFinished(() => void vi.unstubAllEnvs());
    const submit = (...flags) => cuebus("submit", "--file", folder, ...flags, job("true").prompt);
    expect(await submit()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Install git, or exclude .git"),
    });
    expect(await submit("--exclude", ".git")).toMatchObject({ status: 0 });
  });

  test("takes --exclude and --include, sends what is named, and says in one line what stayed", async () => {
    const files = { ".gitignore": "build/\n.env\n", "docs/a": "", "docs/keep": "", "src/x": "" };
    const folder = checkoutWith({ ...files, ".env": "", "build/a": "", "build/a.map": "", "build/id_rsa": "" });
    const { prompt, results } = job(`${LIST}; git status --short`);
    const flags = `--file ${folder}/. --file ${folder}/.env --exclude docs --include docs/keep --include build --exclude *.map`;
    const { stderr } = await cuebus("run", ...flags.split(" "), prompt);
    expect(results[0]).toBe(".env .gitignore build/a docs/keep src/x\n");
    expect(stderr).toContain(
      "Sent 5 files (12 B) and the git history. Not sent: build/id_rsa (secret); build/a.map, docs/a (excluded).\n",
    );
  });

  test("that is named goes though its checkout ignores it, and the home never does", async () => {
    const folder = checkoutWith({ ".gitignore": "data/\n", "data/a": "", "data/home/api-key": "" });
    const { prompt, results } = job(`${LIST}; ls -A data`);
    await runHere(["run", "--file", `${folder}/data`, prompt], { ...env(), CUEBUS_HOME: `${folder}/data/home` });
    expect(results[0]).toBe("data/a\na\n");
  });
});

describe("the history", () => {
  test("has the branches and tags, and no credentials, hooks, settings, stashes or dropped commits", async () => {
    const folder = checkoutWith({ a: "" });
    sh(
      folder,
      `git tag -am note v1; git branch other; git remote add origin https://me:hidden-1@example.org/r
      git config user.name hidden-2; echo hidden-3 > .git/hooks/pre-commit; echo hidden-4 > a; git stash -q
      echo hidden-5 > a; git commit -qam dropped; git reset -q --hard HEAD~`,
    );
    const script = `git for-each-ref --format='%(refname)'; git fsck --no-progress; (grep -ra hidden .git; ${ALL_OBJECTS}) | grep -ac hidden- || true`;
    expect((await work(folder, script)).output).toBe("refs/heads/main\nrefs/heads/other\nrefs/tags/v1\n0\n");
    expect((await work(folder, "ls -A", { exclude: [".git"] })).output).toBe("a\n");
  });

  test.each([
    ["a linked worktree", "git worktree add -q ../it", "second first"],
    ["a detached head", "git clone -q . ../it; git -C ../it checkout -q HEAD~", "first"],
    ["a shallow clone", "git clone -q --depth 1 file://$PWD ../it", "second"],
    ["a clone that borrows its objects", "git clone -q --shared . ../it", "second first"],
    [
      "a partial clone",
      "git config uploadpack.allowfilter true; git clone -q --filter=blob:none file://$PWD ../it",
      "second first",
    ],
    ["a sparse checkout", "git clone -q --sparse . ../it", "second first"],
    ["line ends that git converts", "git clone -q -c core.autocrlf=true . ../it", "second first"],
    [
      "files that a filter converts",
      "git clone -q -c filter.up.smudge=rev -c filter.up.clean=rev . ../it",
      "second first",
    ],
    ["SHA-256", "git init -q --object-format=sha256 ../it; cd ../it; touch a; git add a; git commit -qm only", "only"],
    ["a checkout with no commit", "git init -q ../it", ""],
  ])("works for %s, and commits come back", async (_, make, log) => {
    const root = folderWith({ "origin/a": "one\n", "origin/d/b": "two\n", "origin/.gitattributes": "b filter=up\n" });
    sh(
      `${root}/origin`,
      `git init -qb main; git add .; git commit -qm first; echo more >> a; git commit -qam second; ${make}`,
    );
    const script =
      "git status --short; echo log: $(git log --format=%s 2>/dev/null); touch new; git add .; git commit -qm by-agent";
    const { output, task } = await work(`${root}/it`, script);
    expect(output).toBe(`${`log: ${log}`.trim()}\n`);
    expect((await task.apply(`${root}/it`)).branches).toEqual([{ folder: ".", name: `cuebus/${task.id}` }]);
    const shown = sh(`${root}/it`, `git fsck --no-progress; git show --name-status --format=%s cuebus/${task.id}`);
    expect(shown).toBe("by-agent\n\nA\tnew\n");
  });

  test("of a submodule comes too, and its commits go back into it", async () => {
    const [inner, folder] = [checkoutWith({ lib: "1\n" }), checkoutWith({ a: "" })];
    sh(
      folder,
      `git -c protocol.file.allow=always submodule add -q ${inner} sub; git commit -qm with-sub; touch sub/.env`,
    );
    const script =
      "git status --short; git submodule status | cut -c1; cd sub; ls -A; echo 2 >> lib; git commit -qam in-sub";
    const { output, task } = await work(folder, script);
    expect(output).toBe(" \n.git\nlib\n");
    expect((await task.apply(folder)).branches).toEqual([{ folder: "sub", name: `cuebus/${task.id}` }]);
    expect(sh(`${folder}/sub`, `cat lib; git log --format=%s cuebus/${task.id}; git fsck`)).toBe(
      "1\n2\nin-sub\nfirst\n",
    );
  });

  test("of a subfolder that was deleted and made anew has none of the old files", async () => {
    const folder = checkoutWith({ "s/old": "", other: "" });
    sh(folder, "git rm -qr s; git commit -qm gone; mkdir s; touch s/new; git add s; ln -s $'caf\\351' s/link");
    const { output, sent } = await work(`${folder}/s`, "git status --short");
    expect([output, sent.stayed]).toEqual(["A  new\n", [{ path: "link", reason: "special" }]]);
  });

  test("of a subfolder is its own alone, and commits come back in their place", async () => {
    const ignored = "*.o\n/pkg/app/dist\n/top\npkg/*/gen/\n";
    const folder = checkoutWith({ ".gitignore": ignored, "pkg/app/a": lines(3), "pkg/other/b": "neighbour\n" });
    sh(folder, "echo 4 >> pkg/app/a; git commit -qam app; echo neighbour >> pkg/other/b; git commit -qam neighbour");
    const script = `git log --format=%s | xargs; ${ALL_OBJECTS} | grep -ac neighbour || true
      mkdir dist gen; touch x.o dist/x gen/x top; git status --short; echo 5 >> a; git add .; git commit -qm by-agent`;
    const { output, task } = await work(`${folder}/pkg/app`, script);
    expect(output).toBe("app first\n0\n?? top\n");
    expect(await task.apply(`${folder}/pkg/app`)).toMatchObject({
      written: ["a", "top"],
      ignored: ["dist/", "gen/", "x.o"],
    });
    expect(
      sh(folder, `git fsck; git log --format=%s main..cuebus/${task.id}; git diff --name-only main cuebus/${task.id}`),
    ).toBe("by-agent\npkg/app/a\npkg/app/top\n");
    expect((await task.apply(`${folder}/pkg/app`)).branches).toEqual([]);
  });
});
