import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { onPath } from "../locate.mjs";

/**
 * A copy of this library on a machine of its own: an empty cache, a PATH with no tool or package manager, and a
 * loopback server in place of the makers' hosts.
 */
export async function createMachine() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "cuebus launcher ")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const root = join(home, "checkout");
  const bin = join(home, "bin");

  function write(path: string, text: string) {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: 0o755 });
    return file;
  }
  const script = (path: string, body: string) => write(path, `#!/bin/sh\n${body}\n`);

  cpSync(join(import.meta.dirname, ".."), join(root, "libs/tools/src"), { recursive: true });
  mkdirSync(bin);
  for (const name of ["sh", "tar", "gzip", "cp", "mkdir", "sleep"]) symlinkSync(onPath(name)[0], join(bin, name));

  const files = new Map<string, string | Buffer>();
  const requests: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    requests.push(url);
    const body = files.get(url);
    response.writeHead(body ? 200 : 404, { "content-length": Buffer.byteLength(body ?? "") }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());

  const env: NodeJS.ProcessEnv = {
    HOME: home,
    PATH: bin,
    CUEBUS_DOWNLOAD_MIRROR: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  };

  function start(args: string[], cwd = home) {
    const child = spawn(process.execPath, args, { cwd, env, detached: true });
    onTestFinished(() => void child.kill("SIGKILL"));
    const seen = { stdout: "", stderr: "" };
    child.stdout.on("data", (text) => (seen.stdout += text));
    child.stderr.on("data", (text) => (seen.stderr += text));
    const ended = once(child, "close").then(([status, signal]) => ({ status, signal, ...seen }));
    return { child, seen, ended };
  }

  /** Calls a function of this library in a process of its own. */
  function beginCall(name: string, tool?: string) {
    const code = `
      const tools = await import("./libs/tools/src/index.mjs");
      const progress = [];
      const outcome = await tools.${name}(${JSON.stringify(tool)}, { onProgress: (p) => progress.push(p) })
        .then((value) => ({ value }), (error) => ({ error: error.message }));
      console.log(JSON.stringify({ ...outcome, progress }));`;
    return start(["--input-type=module", "-e", code], root);
  }

  return {
    home,
    root,
    env,
    files,
    requests,
    write,
    script,
    start,
    read: (path: string) => readFileSync(join(home, path), "utf8"),
    beginCall,
    call: async (name: string, tool?: string) => JSON.parse((await beginCall(name, tool).ended).stdout),

    /** Serves an archive of shell scripts, and returns its SHA-256. */
    publish(url: string, scripts: Record<string, string>) {
      for (const [path, body] of Object.entries(scripts)) script(`archive/${path}`, body);
      const archive = execFileSync("tar", ["-czf", "-", "-C", join(home, "archive"), ...Object.keys(scripts)]);
      files.set(url, archive);
      return createHash("sha256").update(archive).digest("hex");
    },
  };
}

/** A process that has ended but is not yet reaped counts as gone. */
export function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
