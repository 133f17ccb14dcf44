import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** Words that the scripted model knows to mean the same, so that a vector finds what no keyword does. */
const MEANINGS: Record<string, string> = { automobile: "car", physician: "doctor", holiday: "vacation" };

export interface EmbeddingsServer {
  url: string;
  /** A test may change these. Another `seed` is another model, whatever it is called. */
  model: { seed: string; dimensions: number; maxInputs: number; maxChars: number; isDown: boolean };
  inputs: string[];
  headers: IncomingHttpHeaders[];
  embed(text: string): number[];
  close(): Promise<void>;
}

/** An OpenAI-compatible endpoint whose vector of a text is the sum of a random one for each word. */
export async function startEmbeddingsServer(): Promise<EmbeddingsServer> {
  const model = { seed: "one", dimensions: 300, maxInputs: 2_048, maxChars: 100_000, isDown: false };
  const seen = { inputs: [] as string[], headers: [] as IncomingHttpHeaders[] };

  function embed(text: string): number[] {
    const words = text.toLowerCase().match(/\p{sc=Han}|[a-z]{3,}/gu) ?? [];
    const noises = words.map((word) =>
      hash("shake128", model.seed + (MEANINGS[word] ?? word), { outputEncoding: "buffer", outputLength: 512 }),
    );
    return Array.from({ length: model.dimensions }, (_, at) =>
      noises.reduce((sum, noise) => sum + noise.readInt8(at), 0),
    );
  }

  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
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
    seen.inputs.push(...input);
    answer(200, { data: input.map((text, index) => ({ index, embedding: embed(text) })).reverse() });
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
