import { existsSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inOrderOfChoice } from "./locate.mjs";
import { createMachine, isRunning } from "./testing/machine.ts";

const NATS = "echo nats-server: v2.15.3";
const NATS_FILES = "/github.com/nats-io/nats-server/releases/download/v2.15.3";
const NATS_NAME = `nats-server-v2.15.3-linux-${process.arch === "x64" ? "amd64" : "arm64"}`;

async function machineWithGo(before = "") {
  const machine = await createMachine();
  machine.script("built", NATS);
  machine.script("bin/go", `echo $$ >> "$HOME/builds"\n${before}\ncp "$HOME/built" "$GOBIN/nats-server"`);
  return machine;
}

async function machineWithRelease() {
  const machine = await createMachine();
  const sum = machine.publish(`${NATS_FILES}/${NATS_NAME}.tar.gz`, { [`${NATS_NAME}/nats-server`]: NATS });
  machine.files.set(`${NATS_FILES}/SHA256SUMS`, `${"0".repeat(64)}  ${NATS_NAME}.zip\n${sum}  ${NATS_NAME}.tar.gz\n`);
  return machine;
}

const attempts = (home: string) => readdirSync(join(home, ".cache/cuebus/tools/nats-server"));

describe("finding", () => {
  test("passes over an old and a broken program on PATH", async () => {
    const machine = await createMachine();
    machine.script("old/nats-server", "echo nats-server: v2.9.25");
    machine.script("broken/nats-server", "exit 1");
    const path = machine.script("good/nats-server", NATS);
    machine.env.PATH = ["old", "broken", "good"].map((folder) => join(machine.home, folder)).join(":");
    expect(await machine.call("ensureTool", "nats-server")).toEqual({
      value: { path, version: "2.15.3" },
      progress: [],
    });
  });

  test("asks for a version once, and again when the program changes", async () => {
    const machine = await createMachine();
    machine.script("bin/nats-server", `echo asked >> "$HOME/log"; ${NATS}`);
    await machine.call("findTool", "nats-server");
    await machine.call("findTool", "nats-server");
    expect(machine.read("log")).toBe("asked\n");
    machine.script("bin/nats-server", "echo nats-server: v2.16.0");
    expect((await machine.call("findTool", "nats-server")).value.version).toBe("2.16.0");
  });

  test("a named program comes first, and a wrong name is an error", async () => {
    const machine = await createMachine();
    machine.script("bin/nats-server", NATS);
    const named = machine.script("mine/server", "echo nats-server: v2.15.1");
    machine.env.CUEBUS_NATS_SERVER = named;
    expect((await machine.call("ensureTool", "nats-server")).value).toEqual({ path: named, version: "2.15.1" });
    rmSync(named);
    expect((await machine.call("ensureTool", "nats-server")).error).toBe(
      `CUEBUS_NATS_SERVER names no usable nats-server: ${named} does not exist. Correct it, or unset it.`,
    );
  });

  test("the report says what is wrong with each tool, and installs nothing", async () => {
    const machine = await machineWithGo();
    const bwrap = machine.script("bin/bwrap", "echo bubblewrap 0.6.1");
    machine.script("bin/llama-server", "echo 'version: 9222 (9a532ae4b)'");
    const { value } = await machine.call("inspectTools");
    expect(value).toMatchObject([
      { name: "node", ok: true, path: process.execPath },
      { name: "pnpm", ok: false },
      { name: "nats-server", ok: false, advice: expect.stringContaining("Install nats-server 2.15.1") },
      { name: "bwrap", ok: false, wanted: "0.8 or later", path: bwrap, version: "0.6.1" },
      { name: "llama-server", ok: false, advice: expect.stringContaining("no llama-quantize beside it") },
    ]);
    expect(existsSync(join(machine.home, "builds"))).toBe(false);
  });
});

describe("bubblewrap", () => {
  test.each(["0.8.0", "0.9.0", "0.11.1"])("%s is taken as it is", async (version) => {
    const machine = await machineWithGo();
    const path = machine.script("bin/bwrap", `echo bubblewrap ${version}`);
    expect((await machine.call("ensureTool", "bwrap")).value).toEqual({ path, version });
  });

  test("where only an older one is to be had, the error has the commands that build one", async () => {
    const machine = await machineWithGo();
    machine.script("bin/bwrap", "echo bubblewrap 0.6.1");
    expect((await machine.call("ensureTool", "bwrap")).error).toMatch(/is version 0.6.1.*\n {2}meson setup /s);
  });

  test("the system's goes before a conda environment's, as no other tool's does", () => {
    const found = ["/opt/conda/bin/tool", "/usr/local/bin/tool", "/usr/bin/tool"];
    expect(inOrderOfChoice("bwrap", found)).toEqual([found[1], found[2], found[0]]);
    expect(inOrderOfChoice("nats-server", found)).toEqual(found);
  });
});

describe("package managers", () => {
  test("launchers that start at once install once, and later ones find the result", async () => {
    const machine = await machineWithGo("sleep 1");
    const results = await Promise.all([1, 2, 3].map(() => machine.call("ensureTool", "nats-server")));
    const { value } = await machine.call("findTool", "nats-server");
    expect(value.path).toContain(join(machine.home, ".cache/cuebus"));
    expect(results.map((result) => result.value)).toEqual([value, value, value]);
    expect(machine.read("builds").trim().split("\n")).toHaveLength(1);
    expect(machine.requests).toEqual([`${NATS_FILES}/SHA256SUMS`]);
  });

  test("a killed launcher takes its build with it, and what it left is not used", async () => {
    const machine = await machineWithGo(
      `cp "$HOME/built" "$GOBIN/nats-server"; sleep 60 & echo $! > "$HOME/pid"; wait`,
    );
    const launcher = machine.beginCall("ensureTool", "nats-server");
    await expect.poll(() => machine.read("pid")).toMatch(/\d\n/);
    const compiler = Number(machine.read("pid"));
    expect(isRunning(compiler)).toBe(true);
    launcher.child.kill("SIGKILL");
    await launcher.ended;
    await expect.poll(() => isRunning(compiler)).toBe(false);
    expect((await machine.call("findTool", "nats-server")).value).toBeUndefined();

    machine.script("bin/go", `cp "$HOME/built" "$GOBIN/nats-server"`);
    expect((await machine.call("ensureTool", "nats-server")).value.version).toBe("2.15.3");
    expect(attempts(machine.home)).toHaveLength(1);
  });

  test("an old lock is taken over though its process id is in use again", async () => {
    const machine = await machineWithGo();
    utimesSync(machine.write(`.cache/cuebus/locks/nats-server/${process.pid}@${hostname()}@old`, ""), 0, 0);
    expect((await machine.call("ensureTool", "nats-server")).value.version).toBe("2.15.3");
  });

  test("when nothing works, the error gives each reason and what to install", async () => {
    const machine = await createMachine();
    machine.script("bin/nats-server", "echo nats-server: v2.10.0");
    machine.script("bin/go", "echo 'requires go 1.26' >&2; exit 1");
    expect((await machine.call("ensureTool", "nats-server")).error.split("\n")).toEqual([
      "Could not get nats-server.",
      `  - ${machine.home}/bin/nats-server is version 2.10.0, and 2.15.1 or later is needed`,
      `  - its makers' release: ${machine.env.CUEBUS_DOWNLOAD_MIRROR}${NATS_FILES}/SHA256SUMS answered with status 404`,
      "  - go install: go exited with status 1",
      "      requires go 1.26",
      expect.stringMatching(/^Install nats-server 2.15.1 or later/),
    ]);
    expect(attempts(machine.home)).toEqual([]);
  });

  test("a cache that cannot be written is named", async () => {
    const machine = await machineWithGo();
    machine.env.XDG_CACHE_HOME = machine.write("a-file", "");
    expect((await machine.call("ensureTool", "nats-server")).error).toContain("Set XDG_CACHE_HOME");
  });
});

describe("the makers' release", () => {
  test("is downloaded with progress where there is no package manager", async () => {
    const machine = await machineWithRelease();
    const { value, progress } = await machine.call("ensureTool", "nats-server");
    expect(value.version).toBe("2.15.3");
    const size = machine.files.get(`${NATS_FILES}/${NATS_NAME}.tar.gz`)?.length;
    expect(progress.at(-1)).toEqual({ label: "Getting nats-server from its makers' release", done: size, total: size });
  });

  test("is refused when its checksum differs or is missing", async () => {
    const machine = await machineWithRelease();
    machine.publish(`${NATS_FILES}/${NATS_NAME}.tar.gz`, { [`${NATS_NAME}/nats-server`]: `${NATS} # changed` });
    expect((await machine.call("ensureTool", "nats-server")).error).toMatch(
      /has the SHA-256 \w+, but \w+ was published/,
    );
    machine.files.set(`${NATS_FILES}/SHA256SUMS`, "<html>Sign in</html>");
    expect((await machine.call("ensureTool", "nats-server")).error).toContain("has no checksum for");
    expect(attempts(machine.home)).toEqual([]);
  });

  test("of llama.cpp is checked against the digest that GitHub lists", async () => {
    const machine = await createMachine();
    const name = `llama-b9222-bin-ubuntu-${process.arch}.tar.gz`;
    const sum = machine.publish(`/github.com/ggml-org/llama.cpp/releases/download/b9222/${name}`, {
      "llama-b9222/llama-server": "echo 'version: 9222 (9a532ae4b)' >&2",
      "llama-b9222/llama-quantize": "",
    });
    const release = JSON.stringify({ assets: [{ name, digest: `sha256:${sum}` }] });
    machine.files.set("/api.github.com/repos/ggml-org/llama.cpp/releases/tags/b9222", release);
    expect((await machine.call("ensureTool", "llama-server")).value.version).toBe("9222");
  });
});
