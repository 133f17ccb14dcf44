import { newTaskKey } from "@cuebus/actors/testing";
import { runApiCommand, searchWeb } from "@cuebus/registry";
import { readOffers } from "@cuebus/task";
import { afterAll, expect, test } from "vitest";
import { MODEL_KEY, startRig, startSite } from "./testing/index.ts";

const BRAVE_KEY = "brave-key-3e7a1f9c";
const [rig, searxng, brave] = await Promise.all([startRig(), startSite(), startSite()]);
afterAll(() => Promise.all([rig.stop(), searxng.stop(), brave.stop()]));
const search = (query) => searchWeb(rig.bus, { task: newTaskKey(), query });

test("web_search is offered only where an engine is configured", async () => {
  expect((await readOffers(rig.bus)).functions).toEqual([]);
  await rig.restart({ settings: { searxngUrl: `${searxng.url}/sx/`, braveApiKey: BRAVE_KEY, braveUrl: brave.url } });
  expect((await readOffers(rig.bus)).functions).toEqual(["web_search"]);
});

test("SearXNG's results become a short list", async () => {
  const results = Array.from({ length: 30 }, (_, n) => ({
    title: `Page\n${n}`,
    url: `https://a.example/${n}`,
    content: "words",
  }));
  searxng.answer = () => ({ results });
  const { text, isError } = await search("nats & more");
  expect(searxng.requests.at(-1).url).toBe("/sx/search?q=nats+%26+more&format=json");
  expect([isError, text.split("\n\n").length, text.split("\n\n")[0]]).toEqual([
    false,
    8,
    "1. Page 0\nhttps://a.example/0\nwords",
  ]);
});

test("Brave answers when SearXNG's engines do not, and each failure is explained", async () => {
  searxng.answer = () => ({ results: [], unresponsive_engines: [["duckduckgo", "timeout"]] });
  brave.answer = () => ({
    web: { results: [{ title: "T", url: "https://b.example", description: `key ${BRAVE_KEY}` }] },
  });
  expect((await search("x")).text).toBe("1. T\nhttps://b.example\nkey [secret]**********");
  expect(brave.requests[0].headers["x-subscription-token"]).toBe(BRAVE_KEY);
  searxng.answer = (_, response) => void response.writeHead(403).end();
  brave.answer = (_, response) => void response.writeHead(429).end();
  expect(await search("x")).toEqual({
    isError: true,
    text: expect.stringMatching(/search.formats.*\n.*quota is spent/),
  });
});

test("a query that holds a secret is not sent", async () => {
  const before = searxng.requests.length;
  expect((await search(`what is ${MODEL_KEY}`)).isError).toBe(true);
  expect(searxng.requests).toHaveLength(before);
});

test("with no registry running, a search and a call say so", async () => {
  await rig.stopRegistry();
  expect(await search("x")).toEqual({ isError: true, text: expect.stringMatching(/^No registry service is running/) });
  const reply = await runApiCommand(rig.bus, {
    policy: undefined,
    task: newTaskKey(),
    command: { type: "call", api: "a", operation: "b" },
  });
  expect(reply).toMatchObject({ status: 503, call: { target: "a.b", outcome: "failed", reason: "NO_REGISTRY" } });
});
