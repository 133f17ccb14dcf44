import * as fc from "fast-check";
import { expect, test } from "vitest";
import { KnownSecrets } from "./known-secrets.ts";

const SECRET = 'tok/4+9 f&"é?>>>_Zq81-xy~';
const secrets = new KnownSecrets([SECRET]);
const base64 = (text) => Buffer.from(text).toString("base64");
const hex = Buffer.from(SECRET).toString("hex");

const SPELLINGS = {
  plain: SECRET,
  "in a URL": encodeURIComponent(SECRET),
  "in a URL, twice": encodeURIComponent(encodeURIComponent(SECRET)),
  "in a form": new URLSearchParams({ a: SECRET }).toString(),
  "with every byte escaped": hex.replace(/../g, "%$&"),
  "in JSON": JSON.stringify(SECRET),
  "in JSON in JSON": JSON.stringify(JSON.stringify(SECRET)),
  "in PHP's JSON": JSON.stringify(SECRET).replaceAll("/", "\\/").replace("é", "\\u00e9"),
  "in HTML": SECRET.replace("&", "&amp;").replace('"', "&quot;").replaceAll(">", "&gt;").replace("/", "&#x2F;"),
  hex,
  "upper-case hex": hex.toUpperCase(),
  base64: base64(SECRET),
  "base64 after one byte": base64(`a${SECRET}bc`),
  "base64 after two": base64(`ab${SECRET}c`),
  base64url: Buffer.from(`user:${SECRET}`).toString("base64url"),
  "base64 in a URL": encodeURIComponent(base64(SECRET)),
  "folded base64": base64("-".repeat(45) + SECRET).replace(/.{76}/, "$&\n"),
  "folded base64 in JSON": JSON.stringify(base64("-".repeat(35) + SECRET).replace(/.{60}/, "$&\n")),
};

const joined = async (stream) => Buffer.concat(await Array.fromAsync(stream));
const piecesOf = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) => bytes.subarray(n * size, (n + 1) * size));
const bytewise = (text) => piecesOf(Buffer.from(text), 1);

test.each(Object.entries(SPELLINGS))("a secret is stopped and masked: %s", async (_, spelling) => {
  const text = `before ${spelling} after`;
  await expect(secrets.check(text)).rejects.toThrow(/holds a secret/);
  const masked = secrets.mask(text);
  expect(masked).toMatch(/^before .*\[secret]\*+.* after$/s);
  expect(Buffer.byteLength(masked)).toBe(Buffer.byteLength(text));
  expect(String(await joined(secrets.maskStream(bytewise(text))))).toBe(masked);
});

test("wherever a stream is cut, only the secret's bytes change", async () => {
  const bytes = fc.uint8Array({ maxLength: 600, size: "max" });
  const property = fc.asyncProperty(bytes, bytes, fc.integer({ min: 1, max: 400 }), async (before, after, size) => {
    const whole = Buffer.concat([before, Buffer.from(SECRET), after]);
    const chunks = piecesOf(whole, size);
    const mask = Buffer.from("[secret]".padEnd(Buffer.byteLength(SECRET), "*"));
    expect(await joined(secrets.maskStream(chunks))).toEqual(Buffer.concat([before, mask, after]));
    let sent = 0;
    const sending = (async () => {
      for await (const chunk of secrets.checkStream(chunks)) sent += chunk.length;
    })();
    await expect(sending).rejects.toThrow(/holds a secret/);
    expect(sent).toBeLessThanOrEqual(before.length);
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test("any secret, in any spelling and among other text, is hidden in a stream of any pieces", async () => {
  const unit = fc.constantFrom(...'aZn4+/= %\\"&;é😀');
  const inJson = (text) => JSON.stringify(text).slice(1, -1);
  const inHtml = (text) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const inForm = (text) => new URLSearchParams({ "": text }).toString().slice(1);
  const inHex = (text) => Buffer.from(text).toString("hex");
  const folded = (write, end) => (text) => write(`${"-".repeat(57)}${text}`).replace(/.{64}/g, `$&${end}`);
  const first = fc.constantFrom(String, inForm, inHex, base64, folded(base64, "\r\n"), folded(inHex, "\n"));
  const escapes = fc.array(fc.constantFrom(inJson, inHtml, encodeURIComponent), { maxLength: 2 });
  const beside = fc.array(fc.constantFrom("%", "\\", '"', "41", "&", "lt;", "\n", "-".repeat(300)), { maxLength: 3 });
  const secret = fc.tuple(fc.string({ unit }), fc.string({ unit })).map((ends) => ends.join("k3y_Qw8z"));
  const cases = [secret, first, escapes, beside, beside, fc.integer({ min: 1, max: 100 })];
  const holds = fc.asyncProperty(...cases, async (secret, first, escapes, before, after, size) => {
    const known = new KnownSecrets([secret]);
    const spelled = escapes.reduce((text, write) => write(text), first(secret));
    // Beside a spelling that has escapes of its own, half an escape has two readings.
    const gap = spelled === secret || /^[\w+/=]+$/.test(spelled) ? "" : " ";
    const whole = Buffer.from([...before, gap, spelled, gap, ...after].join(""));
    const masked = await joined(known.maskStream(piecesOf(whole, size)));
    expect([masked.length, masked.includes(spelled), known.occurIn(masked)]).toEqual([whole.length, false, false]);
    await expect(joined(known.checkStream(piecesOf(whole, size)))).rejects.toThrow(/holds a secret/);
  });
  await fc.assert(holds, { seed: 1, numRuns: 500 });
});

test("a secret that starts with another is masked whole", async () => {
  const both = new KnownSecrets(["first-part", "first-part-and-the-rest"]);
  expect(String(await joined(both.maskStream(bytewise("first-part-and-the-rest!"))))).toBe("[secret]***************!");
});

test("a secret that looks like escapes is found as it is, and when it is escaped", () => {
  const odd = String.raw`41%41\n&amp;\\x😀`;
  const ascii = JSON.stringify(odd).replace("😀", String.raw`\ud83d\ude00`);
  const texts = [`100%${odd}`, encodeURIComponent(odd), ascii, odd.replace("&", "&amp;")];
  expect(texts.map((text) => new KnownSecrets([odd]).occurIn(text))).toEqual([true, true, true, true]);
});

test("a secret of 16,000 characters is masked", () => {
  const long = Array.from({ length: 4_000 }, (_, n) => String(n).padStart(4, "x")).join("");
  expect(new KnownSecrets([long]).mask(`<${long}>`)).toMatch(/^<\[secret]\*+>$/);
});

test("a long secret that repeats itself is found wherever a plain search finds it", () => {
  const runs = fc.array(fc.constantFrom("x".repeat(130), "x", "z"), { maxLength: 30, size: "max" });
  const property = fc.property(runs, runs, runs, (before, middle, after) => {
    const secret = `${"x".repeat(260)}${middle.join("")}`;
    const text = [...before, ...middle, secret, ...after, secret.slice(0, -1), ...before].join("");
    const masked = text.replaceAll(secret, "[secret]".padEnd(secret.length, "*"));
    expect(new KnownSecrets([secret]).mask(text)).toBe(masked);
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

test("the last of many secrets is found where a large body is cut into turns", async () => {
  const many = new KnownSecrets([...Array.from({ length: 45 }, (_, n) => `another-secret-${n}!`), SECRET]);
  const body = Buffer.from(".".repeat(2 ** 18 - 5) + SECRET);
  await expect(many.check(body)).rejects.toThrow(/holds a secret/);
  expect(String(await joined(many.maskStream([body])))).toMatch(/^\.+\[secret]\*+$/);
});

test("whole lines flow at once, and a right guess is held no longer than a wrong one", async () => {
  const firstChunk = async (text) => String((await secrets.maskStream([Buffer.from(text)]).next()).value);
  expect(await firstChunk("data: 1\n\nx tok/4")).toBe("data: 1\n\n");
  expect(await firstChunk("data: 1\n\nx tok/5")).toBe("data: 1\n\n");
});
