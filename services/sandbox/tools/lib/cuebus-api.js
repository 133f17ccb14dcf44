// Calls the task's registered APIs: `await call("github", "repos/get", { owner: "nodejs", repo: "node" })`.
const { once } = require("node:events");
const { readFileSync } = require("node:fs");
const http = require("node:http");
const { basename } = require("node:path");
const { buffer } = require("node:stream/consumers");

/** @typedef {{ status: number, headers: http.IncomingHttpHeaders, body: Buffer, data: unknown }} Reply */

// Node's default agent would send this through the proxy.
const agent = new http.Agent();

/** The API answered with an error, or the call was refused. `reason` is set only in the second case. */
class ApiError extends Error {
  /** @param {Reply} reply */
  constructor(reply) {
    const reason = reply.headers["cuebus-reason"];
    const text = reply.body.toString("utf8", 0, 2_000).trim();
    super(reason ? text : `HTTP ${reply.status}: ${text}`);
    this.name = "ApiError";
    this.status = reply.status;
    this.reason = reason;
    // Not enumerable, so that an uncaught error does not print it all again.
    Object.defineProperty(this, "reply", { value: reply });
  }
}

/**
 * The whole reply, whatever its status.
 * @param {string} api
 * @param {string} operation
 * @param {object} [args] Parameters by name, and `body`. `{ $file: PATH }` stands for a file's bytes.
 * @param {{ idempotencyKey?: string }} [options]
 * @returns {Promise<Reply>}
 */
async function request(api, operation, args = {}, { idempotencyKey } = {}) {
  const path = `/api?${encodeURIComponent(JSON.stringify({ type: "call", api, operation, idempotencyKey }))}`;
  const sent = JSON.stringify(args, withFiles);
  const outgoing = http.request({ socketPath: process.env.CUEBUS_SOCKET, method: "POST", path, agent });
  const [response] = await once(outgoing.end(sent), "response");
  const body = await buffer(response);
  const { statusCode: status, headers } = response;
  return {
    status,
    headers,
    body,
    get data() {
      if (body.length === 0) return null;
      const [type, ...parameters] = (headers["content-type"] ?? "").toLowerCase().split(/\s*;\s*/);
      const charset = parameters.find((parameter) => parameter.startsWith("charset="))?.replace(/^charset=|"/g, "");
      if (!/^text\/|(json|jsonl|xml|yaml)$/.test(type)) return body;
      const text = new TextDecoder(charset).decode(body);
      return /[/+]json$/.test(type) ? JSON.parse(text, withBigInts) : text;
    },
  };
}

/**
 * The reply's parsed JSON, text or bytes. Throws an ApiError unless the call succeeded.
 * @param {Parameters<typeof request>} parameters
 */
async function call(...parameters) {
  const reply = await request(...parameters);
  if (reply.status >= 300) throw new ApiError(reply);
  return reply.data;
}

/**
 * @param {string} _key
 * @param {unknown} value
 */
function withFiles(_key, value) {
  if (typeof value === "bigint") return JSON.rawJSON(String(value));
  if (typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(String(value))) {
    throw new RangeError(`JavaScript may have rounded ${value}. Give so long an integer as a BigInt, such as 123n.`);
  }
  if (typeof value !== "object" || value === null || !("$file" in value)) return value;
  const { $file, ...rest } = value;
  return { filename: basename(String($file)), ...rest, $base64: readFileSync(String($file), "base64") };
}

/**
 * A 64-bit id that went through a float would name another thing.
 * @param {string} _key
 * @param {unknown} value
 * @param {{ source?: string }} [parsed]
 */
function withBigInts(_key, value, { source = "" } = {}) {
  return typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value;
}

module.exports = { ApiError, call, request };
