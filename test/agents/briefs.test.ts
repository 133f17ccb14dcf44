import { startKnowledgeAgent } from "@cuebus/knowledge-service";
import { ApprovalPolicy } from "@cuebus/protocol/api";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openApi, startApiStack } from "../apis/stack.ts";
import { checkoutWith, sh } from "../checkout/kit.ts";
import { atOnce, call, delegate, eventsOf, requestsOf, shell, textOf } from "../support/index.ts";
import { adviceBeyond, FILES, HAS, probe } from "./advice.ts";

let stack;
const script = (given = {}) => stack.provider.job(given);
beforeAll(async () => {
  stack = await startApiStack({ sandbox: { allowedHosts: ["all.example.org"], deniedHosts: ["no.example.org"] } });
  await stack.start("knowledge-agent", startKnowledgeAgent);
  const get = (operationId) => ({ get: { operationId, responses: {} } });
  const paths = { "/orders": get("listOrders"), "/stock": get("countStock") };
  await stack.register(
    "shop",
    openApi({ openapi: "3.0.0", info: { title: "Toy shop" }, paths }, "https://example.org"),
  );
});
afterAll(() => stack.stop());

const briefOf = (job) =>
  job.exchanges[0].request.messages.map(textOf).findLast((text) => text.includes("You may call"));

async function run(job, options) {
  const task = await stack.submit(job, options);
  await task.result();
  return task;
}

test("a checkout's brief has git's state, and a child's has it as it is by then", async () => {
  const folder = checkoutWith({ "src/a.py": "a\n", "b.md": "b\n" });
  sh(folder, `git commit -q --allow-empty -m 'Say "hi"'; echo more >> src/a.py; echo c > c; git rm -q b.md`);
  const child = script();
  const work = shell("git add -A; git commit -qm Second; git checkout -q --detach; echo n > ../notes/n.md");
  const parent = script({ steps: [work, delegate(child)] });
  await run(parent, { files: [`${folder}/.`] });
  expect(briefOf(parent)).toContain(
    `Files in the workspace: src/{a.py}, c, .git/\nGit: branch main, last commit ${sh(folder, "git log -1 --format=%h").trim()} ` +
      '"Say \\"hi\\"". Uncommitted: b.md (deleted, staged), src/a.py (modified), c (untracked)\n',
  );
  expect(briefOf(child)).toMatch(
    /^Git: detached HEAD, last commit \w+ "Second". Nothing is uncommitted.\n.* new branch.\nIn ..\/notes: n.md$/m,
  );
});

test("git is asked with no approval, runs nothing that the task chose, and is left out where it fails", async () => {
  const child = script({ steps: [call("glob", { pattern: "**/ran" })] });
  const prepare = `git init -q empty; mkdir -p broken/.git ~/.local/bin; git init -q full; cd full
    echo a > a; git add a; git commit -qm One; git rev-parse HEAD > .git/shallow; echo b > a; echo '* filter=f' > .gitattributes
    printf '#!/bin/sh\\ntouch ran' > ~/.local/bin/git; chmod +x ~/.local/bin/git; cp ~/.local/bin/git /tmp/program
    /usr/bin/git config filter.f.clean /tmp/program; /usr/bin/git -C ../empty config core.fsmonitor /tmp/program`;
  const task = await stack.submit(script({ steps: [shell(prepare), delegate(child)] }), {
    approval: ApprovalPolicy.APPROVAL_POLICY_ALWAYS,
  });
  await task.approve((await requestsOf(task))[0].id);
  await task.result();
  expect(briefOf(child).match(/^Git.*/gm)).toEqual([
    "Git in empty: branch main, no commit yet. Nothing is uncommitted.",
    expect.stringMatching(/^Git in full: branch main, shallow, last commit \w+ "One".$/),
  ]);
  expect(child.results[0]).toMatch(/no matches/);
  expect(await eventsOf(task, "inputRequested")).toHaveLength(1);
});

test.each([
  ["no repository", "true", "Also there, unless your first result says otherwise: node_modules\n"],
  ["a repository", "git init -q", "Also there: node_modules\n"],
])("a follow-up with %s is told once what is there and what is gone", async (_, start, kept) => {
  const work = `${start}; rm old; echo > new; mkdir node_modules; echo > node_modules/x; echo > /tmp/t; sleep 99 &`;
  const first = await run(script({ steps: [shell(work)] }), { files: [{ path: "old", content: "" }] });
  const [quiet, third] = [script(), script({ steps: [shell("ls node_modules")] })];
  await run(third, { continueTaskId: (await run(quiet, { continueTaskId: first.id })).id });
  expect(briefOf(quiet)).toContain(
    `The earlier task added new; deleted old\nGone since the earlier task: background processes, files in /tmp\n${kept}`,
  );
  expect(briefOf(third)).toContain(kept);
  expect(briefOf(third)).not.toMatch(/Gone|The earlier task/);
  expect(third.results).toEqual(["x\n"]);
});

test("hosts and APIs are named, to the planner too", async () => {
  const child = script();
  const planner = script({ steps: [delegate(child)] });
  await run(planner, { agent: "planner", unattended: true, allowHosts: ["one.example.org", "no.example.org"] });
  for (const job of [planner, child]) {
    expect(briefOf(job)).toContain("and no others, even for packages: one.example.org, all.example.org\n");
    expect(briefOf(job)).toContain(": shop\nCalls that write are refused.");
  }
  expect(briefOf(planner)).not.toMatch(/`api|shell/);
});

test("where every command would be refused, a brief says so, and not what commands reach", async () => {
  const job = script();
  await run(job, { unattended: true, approval: ApprovalPolicy.APPROVAL_POLICY_ALWAYS });
  expect(briefOf(job)).toContain("No agent can run a command");
  expect(briefOf(job)).not.toMatch(/shell|reach|shop/);
});

test.each([
  { depth: 1, unattended: false, schema: { type: "integer" }, without: [] },
  { depth: 4, unattended: true, schema: undefined, without: ["delegate", "ask_user"] },
])(
  "no advice names a function that the agent lacks, at depth $depth, unattended: $unattended",
  async ({ depth, unattended, schema, without }) => {
    const probes = Object.entries(HAS).map(([agent, has]) =>
      probe(
        stack,
        agent,
        [...has.filter((name) => !without.includes(name)), ...(schema ? ["submit_result"] : [])],
        schema,
      ),
    );
    let top = script({ steps: [atOnce(...probes.map(({ step }) => step))] });
    for (let level = 1; level < depth; level++) top = script({ steps: [delegate(top)] });
    const files = Object.entries(FILES).map(([path, content]) => ({ path, content }));
    await (await stack.submit(top, { files, unattended, contextLimit: 4_500 })).result();

    for (const { job, has } of probes) {
      const messages = job.exchanges.flatMap(({ request }) => (request.tools?.length ? request.messages : []));
      const lines = new Set(
        messages.filter(({ role }) => role !== "assistant").flatMap((one) => textOf(one).split("\n")),
      );
      const seen = [...lines].join("\n");
      for (const met of [/You can call/, /You have made/, schema ? /fits this schema/ : /Summary of your/])
        expect(met.test(seen), String(met)).toBe(true);
      const advice = adviceBeyond(has);
      expect
        .soft(
          [...lines].filter((line) => advice.some((pattern) => pattern.test(line))),
          has.join(),
        )
        .toEqual([]);
    }
  },
);

test("with no sandbox service, a task still starts and ends", async () => {
  await stack.stopPart("sandbox");
  const children = Array.from({ length: 10 }, () => script());
  const [plain, checkout] = [script(), script({ steps: children.map((child) => delegate(child)) })];
  await run(plain, { files: [{ path: "a/b/c.txt", content: "" }] });
  // It waits for a tenth of its time at most. Ten children who did so in turn would use up the rest.
  await run(checkout, { files: [`${checkoutWith({ a: "" })}/.`], limits: { maxTime: { seconds: 20 } } });
  expect(briefOf(plain)).toContain("Files in the workspace: a/{b/{c.txt}}\nWhen you are done");
  expect(briefOf(checkout)).toContain("Files in the workspace: a, .git/\nWhen you are done");
});
