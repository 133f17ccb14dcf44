// Whatever is wrong with a request, and whichever way it came, its refusal has a reason.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:http2";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { TaskServiceService } from "@cuebus/protocol/api";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readEnvelopes, writeEnvelope } from "../http/envelopes.ts";
import { startTestGateway, TEST_KEY, type TestGateway } from "../testing/index.ts";
import { MAX_REQUEST_BYTES } from "./limits.ts";

const { getTask, watchTask, createTaskWithFiles } = TaskServiceService;
const STREAMS = [watchTask.path, createTaskWithFiles.path];
const KINDS = [getTask.path, ...STREAMS];
const AUTHORIZED = { authorization: `Bearer ${TEST_KEY}` };

const TOO_LONG = Buffer.alloc(MAX_REQUEST_BYTES + 1, " ");
const TOO_LONG_PACKED = gzipSync(TOO_LONG);
const NO_MESSAGE = Buffer.of(0x0a, 0xff);

let rig: TestGateway;
beforeAll(async () => {
  rig = await startTestGateway();
});
afterAll(() => rig.stop());

const frame = (data, flags = 0) => writeEnvelope({ flags, data: Buffer.from(data) });
const headOfTooLong = Buffer.from(frame(TOO_LONG).subarray(0, 5));

/** Reads no answer before it has sent all, as a browser does. */
async function post(path, body, headers) {
  const sent = request(rig.httpUrl + path, { method: "POST", headers: { ...AUTHORIZED, ...headers } }).end(body);
  const [[response]] = await Promise.all([once(sent, "response"), once(sent, "finish")]);
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

async function plainRefusal(path, body, headers = {}) {
  const response = await post(path, body, { "content-type": "application/json", ...headers });
  const { details, message } = JSON.parse(response.body.toString());
  expect(response.headers["cuebus-reason"]).toBe(details[0].debug.reason);
  return `${response.status} ${details[0].debug.reason} ${message}`;
}

async function framedRefusal(path, body, headers = {}) {
  const response = await post(path, body, { "content-type": "application/connect+json", ...headers });
  const [end, ...more] = await Array.fromAsync(readEnvelopes([response.body]));
  expect([response.status, end.flags, more]).toEqual([200, 2, []]);
  const { error, metadata } = JSON.parse(end.data.toString());
  expect(metadata["cuebus-reason"]).toEqual([error.details[0].debug.reason]);
  return `${error.code} ${error.details[0].debug.reason} ${error.message}`;
}

async function grpcRefusal(path, body, headers = {}) {
  const session = connect(`http://${rig.gateway.address}`);
  const head = { ":method": "POST", ":path": path, "content-type": "application/grpc", ...AUTHORIZED, ...headers };
  const stream = session.request(head);
  if (body) stream.end(body);
  const [status] = await once(stream, "response");
  session.destroy();
  expect(Buffer.from(status["grpc-status-details-bin"], "base64").toString()).toContain(status["cuebus-reason"]);
  return `${status["grpc-status"]} ${status["cuebus-reason"]} ${decodeURI(status["grpc-message"])}`;
}

describe("in plain HTTP", () => {
  const [gzip, br] = [{ "content-encoding": "gzip" }, { "content-encoding": "br" }];
  test.each([
    ["no body", "", {}, /^400 MALFORMED_REQUEST/],
    ["half of a JSON text", "{", {}, /^400 MALFORMED_REQUEST/],
    ["JSON that is no object", "null", {}, /^400 MALFORMED_REQUEST/],
    ["a misspelt field", '{"taskid": ""}', {}, /^400 MALFORMED_REQUEST .*"taskid"/],
    ["endless nesting", "[".repeat(100_000), {}, /^400 MALFORMED_REQUEST/],
    ["text that is not UTF-8", Buffer.from('{"é": 1}', "latin1"), {}, /^400 MALFORMED_REQUEST .*utf-8/],
    ["the content type of a form", "{}", { "content-type": "text/plain" }, /^400 MALFORMED_REQUEST .*content-type/],
    ["a content type like ours", "{}", { "content-type": "application/jsonl" }, /^400 MALFORMED_REQUEST/],
    ["bytes that are no message", NO_MESSAGE, { "content-type": "application/proto" }, /^400 MALFORMED_REQUEST/],
    ["a timeout that is no number", "{}", { "connect-timeout-ms": "soon" }, /^400 MALFORMED_REQUEST .*timeout/],
    ["an unknown compression", "{}", { "content-encoding": "zip" }, /^501 UNSUPPORTED_ENCODING .*gzip or br/],
    ["gzip that is none", "{}", gzip, /^400 MALFORMED_REQUEST .*gzip/],
    ["brotli cut short", brotliCompressSync("{}").subarray(0, 2), br, /^400 MALFORMED_REQUEST .*br/],
    ["too many values", `[${"0,".repeat(250_000)}0]`, {}, /^429 TOO_LARGE .*250,000 values/],
    ["too many bytes", TOO_LONG, {}, /^429 TOO_LARGE .*33554432/],
    ["too many bytes once unpacked", TOO_LONG_PACKED, gzip, /^429 TOO_LARGE .*33554432/],
  ])("%s", async (_, body, headers, refusal) => {
    for (const path of KINDS) expect(await plainRefusal(path, body, headers)).toMatch(refusal);
  });

  test("a stream's frames for a unary call", async () => {
    const headers = { "content-type": "application/connect+json" };
    expect(await plainRefusal(getTask.path, frame("{}"), headers)).toMatch(/^400 MALFORMED_REQUEST/);
  });

  test("a number that the gateway cannot hold, in a body and in a form", async () => {
    const task = '{"config": {"limits": {"maxTokens": "9007199254740993"}}}';
    const form = `--b\r\ncontent-disposition: form-data; name="task"\r\n\r\n${task}\r\n--b--`;
    const refusals = [
      await plainRefusal(TaskServiceService.createTask.path, task),
      await plainRefusal("/v1/tasks", form, { "content-type": "multipart/form-data; boundary=b" }),
    ];
    for (const refusal of refusals) expect(refusal).toMatch(/^400 MALFORMED_REQUEST .*max_tokens is too large/);
  });

  test("a refusal early in a long upload reaches a caller that is still sending", async () => {
    const body = Buffer.concat([frame('{"done": true}'), frame(TOO_LONG.subarray(1))]);
    expect(await framedRefusal(createTaskWithFiles.path, body)).toMatch(/^invalid_argument UPLOAD_OUT_OF_ORDER/);
  });
});

describe("in a stream of Connect", () => {
  const gzip = { "connect-content-encoding": "gzip" };
  const MALFORMED = /^invalid_argument MALFORMED_REQUEST/;
  test.each([
    ["half of a head", Buffer.of(0, 0), {}, MALFORMED],
    ["a head with no data", frame("{}").subarray(0, 5), {}, MALFORMED],
    ["half of a JSON text", frame("{"), {}, MALFORMED],
    ["bytes that are no message", frame(NO_MESSAGE), { "content-type": "application/connect+proto" }, MALFORMED],
    ["the flag of a response's end", frame("{}", 2), {}, MALFORMED],
    ["compression that is not named", frame(gzipSync("{}"), 1), {}, MALFORMED],
    ["gzip that is none", frame("{}", 1), gzip, MALFORMED],
    ["an unknown compression", frame("{}"), { "connect-content-encoding": "zip" }, /^unimplemented UNSUPPORTED_ENC/],
    ["too many bytes", headOfTooLong, {}, /^resource_exhausted TOO_LARGE .*33554432/],
    ["too many bytes once unpacked", frame(TOO_LONG_PACKED, 1), gzip, /^resource_exhausted TOO_LARGE/],
    ["no key", frame("{}"), { authorization: "" }, /^unauthenticated KEY_MISSING/],
  ])("%s", async (_, body, headers, refusal) => {
    for (const path of STREAMS) expect(await framedRefusal(path, body, headers)).toMatch(refusal);
  });

  test("no message, or two, for a call that takes one", async () => {
    expect(await framedRefusal(watchTask.path, "")).toMatch(MALFORMED);
    expect(await framedRefusal(watchTask.path, Buffer.concat([frame("{}"), frame("{}")]))).toMatch(MALFORMED);
  });
});

describe("in gRPC", () => {
  const gzip = { "grpc-encoding": "gzip" };
  test.each([
    ["bytes that are no message", frame(NO_MESSAGE), {}, /^3 MALFORMED_REQUEST/],
    ["gzip that is none", frame("{}", 1), gzip, /^3 MALFORMED_REQUEST .*decompress/],
    ["a timeout that is no number", frame(""), { "grpc-timeout": "soon" }, /^3 MALFORMED_REQUEST .*grpc-timeout/],
    ["an unknown compression", frame("", 1), { "grpc-encoding": "zip" }, /^12 UNSUPPORTED_ENCODING .*gzip/],
    ["too many fields", frame(Buffer.alloc(2_000_002, "x\0")), {}, /^8 TOO_LARGE .*1,000,000 fields/],
    ["too many bytes", headOfTooLong, {}, /^8 TOO_LARGE .*33554432/],
    ["too many bytes once unpacked", frame(TOO_LONG_PACKED, 1), gzip, /^8 TOO_LARGE .*33554432/],
    ["a request that never comes", undefined, { "grpc-timeout": "10m" }, /^4 DEADLINE_EXCEEDED/],
    ["no key", frame(""), { authorization: "" }, /^16 KEY_MISSING/],
  ])("%s", async (_, body, headers, refusal) => {
    for (const path of KINDS) expect(await grpcRefusal(path, body, headers)).toMatch(refusal);
  });

  test.each([
    ["no message", Buffer.alloc(0)],
    ["half of a message", frame("\n\x01a").subarray(0, -1)],
    ["two messages", Buffer.concat([frame(""), frame("")])],
    ["text that is not UTF-8", frame(Buffer.of(0x0a, 1, 0xe9))],
  ])("%s, for a call that takes one message", async (_, body) => {
    for (const { path } of [getTask, watchTask]) expect(await grpcRefusal(path, body)).toMatch(/^3 MALFORMED_REQUEST/);
  });
});
