// The whole service with its registry, and the real descriptions and servers that the tests register.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type RegisterApiRequest, RegistryServiceService } from "@cuebus/protocol/api";
import { startRegistry } from "@cuebus/registry-service";
import { startRegistryAgent } from "@cuebus/registry-service/agent";
import { type Stack, type StackOptions, startStack } from "../support/index.ts";

type Source = RegisterApiRequest["source"];

export interface ApiStack extends Stack {
  register(name: string, source: Source, secret?: string): Promise<number>;
}

export const pathOf = (module: string): string => fileURLToPath(import.meta.resolve(module));

export const GITHUB = pathOf("@octokit/openapi/generated/api.github.com.json");
export const EVERYTHING = pathOf("@modelcontextprotocol/server-everything/dist/index.js");
export const FILESYSTEM = pathOf("@modelcontextprotocol/server-filesystem/dist/index.js");

export const github = (baseUrl: string): Source => openApi(readFileSync(GITHUB), baseUrl);

export function openApi(description: object, baseUrl: string): Source {
  const content = Buffer.isBuffer(description) ? description : Buffer.from(JSON.stringify(description));
  return { $case: "openapi", value: { files: [{ path: "api.json", content, gzip: false }], url: "", baseUrl } };
}

export function nodeServer(...args: string[]): Source {
  const command = [process.execPath, ...args].map((word) => `'${word}'`).join(" ");
  return { $case: "mcpStdio", value: { command, directory: "", env: {} } };
}

export async function startApiStack(options?: StackOptions): Promise<ApiStack> {
  const stack = await startStack(options);
  await stack.start("registry", (common) => startRegistry({ ...common, secretKey: "a key that only the tests use" }));
  await stack.start("registry-agent", startRegistryAgent);
  return Object.assign(stack, {
    /** Gives the number of its operations. */
    async register(name: string, source: Source, secret?: string): Promise<number> {
      const credential = secret === undefined ? undefined : { secret };
      const { api } = await stack.client.service(RegistryServiceService).registerApi({ name, source, credential });
      return api?.operationCount ?? 0;
    },
  });
}
