import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** Words that the scripted model knows to mean the same, so that a vector finds what no keyword does. */
const MEANINGS: Record<string, string> = { automobile: "car", physician: "doctor", holiday: "vacation" };

type Maker = keyof typeof MAKERS;
type Body = { input: string[]; input_type?: string; encoding_format?: string };

/** What each maker's endpoint refuses, and the form of its errors. Both take only the key "right-key". */
const MAKERS = {
  gemini: {
    error: (message: string) => [{ error: { code: 400, message, status: "INVALID_ARGUMENT" } }],
    fault(body: Body, isKeyed: boolean) {
      const unknown = Object.keys(body).find(
        (key) => !["model", "input", "encoding_format", "dimensions"].includes(key),
      );
      if (!isKeyed) return "API key not valid. Please pass a valid API key.";
      if (unknown) return `Invalid JSON payload received. Unknown name "${unknown}": Cannot find field.`;
      return body.input.length > 100 && "at most 100 requests can be in one batch";
    },
  },
  voyage: {
    error: (detail: string) => ({ detail }),
    fault({ input, input_type = "query", encoding_format = "base64", ...rest }: Body, isKeyed: boolean) {
      const unknown = Object.keys(rest).find((key) => !["model", "truncation", "output_dimension"].includes(key));
      if (!isKeyed) return "Provided API key is invalid.";
      if (unknown) return `Argument '${unknown}' is not supported by our API`;
      if (encoding_format !== "base64")
        return "Value for 'encoding_format' is not valid -- accepted values are 'base64'";
      if (!["query", "document"].includes(input_type)) return "Value for 'input_type' is not valid";
      return input.length > 1_000 && "The batch size limit is 1000.";
    },
  },
};

export interface EmbeddingsServer {
  url: string;
  /** A test may change these. Another `seed` is another model, whatever it is called. */
  model: { seed: string; dimensions: number; maxInputs: number; maxChars: number; isDown: boolean; maker?: Maker };
  inputs: string[];
  /** The `input_type` that each input came with. */
  types: Map<string, string | undefined>;
  headers: IncomingHttpHeaders[];
  embed(text: string): number[];
  close(): Promise<void>;
}

/** An OpenAI-compatible endpoint whose vector of a text is the sum of a random one for each word. */
export async function startEmbeddingsServer(): Promise<EmbeddingsServer> {
  const model: EmbeddingsServer["model"] = {
    seed: "one",
    dimensions: 300,
    maxInputs: 2_048,
    maxChars: 100_000,
    isDown: false,
  };
  const seen = {
    inputs: [] as string[],
    types: new Map<string, string | undefined>(),
    headers: [] as IncomingHttpHeaders[],
  };

  function embed(text: string): number[] {
    // Like a small English model, it has one token for all Chinese characters.
    const words =
      text
        .toLowerCase()
        .replace(/\p{sc=Han}/gu, " unknown ")
        .match(/[a-z]{3,}/g) ?? [];
    const noises = words.map((word) =>
      hash("shake128", model.seed + (MEANINGS[word] ?? word), {
        outputEncoding: "buffer",
        outputLength: model.dimensions,
      }),
    );
    return Array.from({ length: model.dimensions }, (_, at) =>
      noises.reduce((sum, noise) => sum + noise.readInt8(at), 0),
    );
  }

  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Body;
    const { input, input_type: type } = body;
    const answer = (status: number, body: object): void =>
      void response
        .writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" })
        .end(JSON.stringify(body));
    const refuse = (status: number, message: string): void => answer(status, { error: { message } });
    seen.headers.push(request.headers);
    if (request.url !== "/v1/embeddings") return refuse(404, "No such path.");
    if (model.isDown) return refuse(503, `Down for repairs. You sent ${request.headers.authorization}`);
    if (input.length > model.maxInputs) return refuse(413, "Batch too big.");
    if (input.some((text) => text.length > model.maxChars)) return refuse(500, "input is too large to process");
    const maker = model.maker && MAKERS[model.maker];
    const fault = maker?.fault(body, request.headers.authorization === "Bearer right-key");
    if (maker && fault) return answer(400, maker.error(fault));
    seen.inputs.push(...input);
    for (const text of input) seen.types.set(text, type);
    // A type moves the vector, and Gemini leaves out a field that is 0.
    const data = input.map((text, index) => ({
      index: model.maker === "gemini" ? index || undefined : index,
      embedding: embed(`${type ?? ""} ${text}`),
    }));
    answer(200, { data: data.reverse() });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    model,
    ...seen,
    embed,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
