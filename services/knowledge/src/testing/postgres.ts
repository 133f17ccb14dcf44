import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { spawnTethered } from "@cuebus/system";
import { ensureTool } from "@cuebus/tools";

/** PostgreSQL refuses root, and a real other user could not enter root's cache folder, where its files are. */
const AS_ANOTHER_USER = ["unshare", "--user", "--map-user=65534", "--map-group=65534"];
const run = promisify(execFile);

/** A real PostgreSQL with pgvector, on a socket. It starts empty, unless it is given a folder to keep its data in. */
export async function startTestPostgres(settings = ["fsync=off"], keptIn?: string) {
  const data = keptIn ?? (await mkdtemp(join(tmpdir(), "cuebus-postgres-")));
  const programs = dirname((await ensureTool("postgres")).path);
  const [launcher = "", ...launch] = process.getuid?.() === 0 ? AS_ANOTHER_USER : ["env"];
  const env = { PATH: process.env.PATH, TZ: "UTC0" };
  const init = ["-D", data, "-U", "cuebus", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"];
  if (!existsSync(join(data, "base"))) await run(launcher, [...launch, join(programs, "initdb"), ...init], { env });
  const options = ["listen_addresses=", `unix_socket_directories=${data}`, ...settings].flatMap((each) => ["-c", each]);
  const server = spawnTethered(launcher, [...launch, join(programs, "postgres"), "-D", data, ...options], { env });
  const log: string[] = [];
  await new Promise<void>((resolve, reject) => {
    createInterface({ input: server.stderr }).on("line", (line) => {
      if (line.includes("ready to accept connections")) resolve();
      else if (log.length < 20) log.push(line);
    });
    void server.exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log.join("\n")}`)));
  });
  return {
    url: `postgres://cuebus@localhost/postgres?host=${encodeURIComponent(data)}`,
    async stop() {
      await server.stop();
      if (!keptIn) await rm(data, { recursive: true, force: true });
    },
  };
}
