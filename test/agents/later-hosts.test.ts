// Hosts that a person grants while a task is under way. Every host here is a server of this file's, on loopback.
import { CuebusClient } from "@cuebus/client/source";
import { ApprovalPolicy, KeyScope, TenantServiceService } from "@cuebus/protocol/api";
import { startSite } from "@cuebus/sandbox/testing";
import { afterAll, expect, test } from "vitest";
import { delegate, eventsOf, gate, requestsOf, shell, startStack } from "../support/index.ts";

const [listed, unlisted] = await Promise.all([startSite(), startSite()]);
const stack = await startStack({ sandbox: { privateHosts: [listed.host] } });
afterAll(async () => {
  await stack.stop();
  for (const site of [listed, unlisted]) site.stop();
});

const get = ({ url }) => shell(`curl -sS --proxytunnel --noproxy '' ${url}`);
const noticesOf = (job) => job.lastPrompt.match(/now also lets commands reach: [\d.:, ]+/g);

test("a grant reaches an open sandbox, a child, its parent and a follow-up, where nobody may be asked", async () => {
  const hold = gate();
  const child = stack.provider.job({
    steps: [
      get(listed),
      () => hold.pass().then(() => shell(`curl -sS --proxytunnel ${listed.url} ${unlisted.url}`)),
      shell("true"),
    ],
  });
  const parent = stack.provider.job({ steps: [delegate(child)] });
  const task = await stack.submit(parent, { approval: ApprovalPolicy.APPROVAL_POLICY_NEVER });
  await hold.reached;
  const hosts = [listed.host, unlisted.host];
  await task.allowHosts(hosts);
  await stack.restart("gateway");
  expect((await task.allowHosts([listed.host])).allowedHosts).toEqual(hosts);
  hold.open();
  await task.result();
  expect(child.results.slice(0, 2)).toEqual([expect.stringContaining("does not allow"), "hello\nhello\n"]);
  for (const job of [child, parent]) expect(noticesOf(job)).toEqual([expect.stringContaining(hosts.join(", "))]);
  expect(await eventsOf(task, "hostsAllowed")).toMatchObject([{ hosts }]);
  await expect(task.allowHosts(["late.test"])).rejects.toMatchObject({ reason: "TASK_FINISHED" });

  const next = stack.provider.job({ steps: [get(unlisted)] });
  await (await stack.submit(next, { continueTaskId: task.id })).result();
  expect(next.results).toEqual(["hello\n"]);
});

test("a user's grant settles the open request, and opens no private address, now or in an operator's follow-up", async () => {
  const { secret } = await stack.client.service(TenantServiceService).createKey({ scope: KeyScope.KEY_SCOPE_USER });
  const user = new CuebusClient({ url: stack.address, apiKey: secret });
  const job = stack.provider.job({ steps: [get(listed), get(listed), get(unlisted)] });
  const task = await stack.submit(job);
  await requestsOf(task);
  await expect(user.task(task.id).allowHosts([listed.url])).rejects.toThrow("hosts[0] must be HOST");
  await expect(user.task(task.id).allowHosts([])).rejects.toThrow("at least one host");
  expect((await user.task(task.id).allowHosts([listed.host, unlisted.host])).status.inputRequests).toEqual([]);
  user.close();
  await task.result();
  const isPrivate = expect.stringContaining("is a private address");
  expect(job.results).toEqual([expect.stringContaining("now allows"), "hello\n", isPrivate]);

  const next = stack.provider.job({ steps: [get(unlisted)] });
  await (await stack.submit(next, { continueTaskId: task.id })).result();
  expect(next.results).toEqual([isPrivate]);
});
