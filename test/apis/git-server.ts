import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { startSite } from "@cuebus/registry-service/testing";
import { newFolder } from "../support/index.ts";

/** Git's own HTTP backend behind basic authentication, with one repository, `/team/app.git`, that takes pushes. */
export async function startGitServer(token, commits) {
  const root = newFolder();
  const git = (args, env = {}, input = undefined) =>
    execFileSync("git", args, { cwd: root, input, env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...env } });
  git(["init", "--quiet", "--initial-branch=main", "work"]);
  for (const { author, daysAgo } of commits) {
    const date = new Date(Date.now() - daysAgo * 86_400_000).toISOString();
    const identity = ["-c", `user.name=${author}`, "-c", "user.email=test@example.com"];
    git(["-C", "work", ...identity, "commit", "--quiet", "--allow-empty", "-m", "Work"], {
      GIT_AUTHOR_DATE: date,
      GIT_COMMITTER_DATE: date,
    });
  }
  git(["clone", "--quiet", "--bare", "work", "team/app.git"]);

  const site = await startSite(({ method, url, headers, body }, response) => {
    const login = Buffer.from(headers.authorization?.replace(/^Basic /, "") ?? "", "base64").toString();
    if (!login.endsWith(`:${token}`)) return void response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const [path, query = ""] = url.split("?");
    if (path.endsWith("/whoami")) return { login, header: headers.authorization };
    const cgi = {
      ...{
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: headers["git-protocol"],
        REMOTE_USER: "user",
      },
      ...{ REQUEST_METHOD: method, PATH_INFO: path, QUERY_STRING: query, CONTENT_TYPE: headers["content-type"] },
    };
    const output = git(["http-backend"], cgi, body);
    const end = output.indexOf("\r\n\r\n");
    for (const line of output.toString("latin1", 0, end).split("\r\n")) response.setHeader(...line.split(": "));
    return output.subarray(end + 4);
  });
  return {
    ...site,
    commitCount: () => Number(git(["-C", "team/app.git", "rev-list", "--count", "main"])),
    stop() {
      site.stop();
      rmSync(root, { recursive: true });
    },
  };
}
