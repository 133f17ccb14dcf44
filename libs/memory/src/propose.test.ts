import { startTestBus } from "@cuebus/actors/testing";
import { mintTaskKey } from "@cuebus/task";
import { afterAll, expect, test } from "vitest";
import { memoriesOf } from "./memories.ts";
import { proposeMemory } from "./propose.ts";
import { withoutSecrets } from "./secrets.ts";

const nats = await startTestBus();
afterAll(() => nats.stop());

function newTask(tenant: string, user?: string) {
  const key = mintTaskKey(tenant, {});
  return async (text: string, more = {}) =>
    (await proposeMemory(nats.bus, key, user, { text, quote: "", ...more })).text;
}

test("calls that are repeated or made at once propose each memory once, and a task's are bounded", async () => {
  const [propose, memories] = [newTask("many"), memoriesOf(nats.bus, "many")];
  const texts = Array.from({ length: 12 }, (_, index) => `Rule ${index}.`);
  const results = await Promise.all([...texts, ...texts].map((text) => propose(text)));
  const all = await memories.list();
  expect(new Set(all.map(({ text }) => text)).size).toBe(10);
  expect(all).toHaveLength(10);
  expect(results.filter((text) => text.includes("at most 10"))).toHaveLength(4);
  const [first, second] = all;
  await memories.accept(first?.id ?? "", { text: "In other words." });
  await memories.reject(second?.id ?? "");
  await propose(first?.text ?? "");
  expect(await propose("One more.")).toContain("at most 10");
  expect(await memories.list()).toHaveLength(9);
});

test("what is pending, accepted or rejected is not proposed again, but what was forgotten is", async () => {
  const memories = memoriesOf(nats.bus, "twins");
  const again = (text: string, user = "ann") => newTask("twins", user)(text);
  const onlyId = async () => (await memories.list()).map(({ id }) => id).join();
  expect(await again("Use tabs.")).toContain("Nothing is remembered yet");
  expect(await again("use tabs")).toContain("Nothing is remembered yet");
  await memories.accept(await onlyId());
  expect(await again("Use tabs.")).toBe("That is remembered already.");
  await memories.forget(await onlyId());
  await again("Use tabs.");
  await memories.reject(await onlyId());
  expect(await again("USE TABS")).toContain("has rejected");
  await again("Use tabs.", "bob");
  expect(await memories.list()).toMatchObject([{ user: "bob", acceptedAt: undefined }]);
});

test("a correction replaces the user's own memory by its words, and a secret is stored nowhere", async () => {
  const [propose, memories] = [newTask("changes", "ann"), memoriesOf(nats.bus, "changes")];
  const own = await memories.add({ text: "Use miles.", appliesWhen: "travel" }, { user: "ann" });
  await memories.add({ text: "Sign as Ops.", appliesWhen: "" });
  await propose("Use kilometres.", { replaces: "- Use miles. (Applies: travel)" });
  expect(await propose("Sign as Ann.", { replaces: "Sign as Ops." })).toContain("It replaces nothing");
  expect(await propose("The password is hunter22.")).toContain("password or a key");
  await propose("Log in as ann.", { quote: "log in as ann, password: hunter22" });
  expect((await memories.list()).slice(2)).toMatchObject([
    { replaces: [own.id] },
    { replaces: [] },
    { basis: { quote: "log in as ann, password: [secret]", quoteFound: false } },
  ]);
});

test.each([
  [`Use the key sk-${"aB3".repeat(8)} for it.`, true],
  [`GitHub: ghp_${"x9".repeat(18)}`, true],
  ["Connect to postgres://app:swordfish@db.test/shop.", true],
  ["The password for the staging database is 'tr0ub4dor'.", true],
  ["DB_PASSWORD=tr0ub4dor", true],
  ["-----BEGIN OPENSSH PRIVATE KEY----- abc", true],
  ["The token is in $DEPLOY_TOKEN, and the API key is ~/.keys/v2.", false],
  ["The API key is S3_ACCESS_KEY. The token is rotated every 30 days.", false],
  ["Clone ssh://git@git.test:2222/app at 3f2a9c1d8e7b6a5f4c3d.", false],
  ["Prefer sk-learn-compatible-estimators, and a secret is never logged.", false],
])("%j holds a secret: %s", (text, holds) => {
  expect(withoutSecrets(text) !== text).toBe(holds);
});
