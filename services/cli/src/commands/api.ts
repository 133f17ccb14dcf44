import { allPages } from "@cuebus/client/source";
import { Api, ApiKind, CredentialScheme, credentialSchemeToJSON, RegistryServiceService } from "@cuebus/protocol/api";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { type AddFlags, requestOf } from "./api/request.ts";

const KINDS = new Map<ApiKind, string>([
  [ApiKind.API_KIND_OPENAPI, "openapi"],
  [ApiKind.API_KIND_MCP_HTTP, "mcp"],
  [ApiKind.API_KIND_MCP_STDIO, "mcp (stdio)"],
  [ApiKind.API_KIND_HOST, "host"],
]);

export function register(program: Command, cli: Cli): void {
  const api = program.command("api").description("Register APIs, MCP servers and private hosts for tasks to use");

  api
    .command("add")
    .description("Register an API, in place of any of that name")
    .argument("<name>", "what tasks call it")
    .option("--openapi <file-or-url>", "a Swagger 2 or OpenAPI 3 description, in JSON or YAML")
    .option("--base-url <url>", "where its calls go, in place of the description's servers")
    .option("--mcp <url>", "an MCP server on Streamable HTTP")
    .option("--mcp-command <command>", "an MCP server on stdio, which runs on the registry's host")
    .option(
      "--env <NAME=VALUE>",
      "a variable for that command, not masked in replies (repeatable)",
      (pair, all: string[] = []) => [...all, pair],
    )
    .option("--host <url>", "a private git or package server")
    .option("--secret-env <variable>", "the environment variable that holds the credential")
    .option("--auth <scheme>", "where it goes: bearer, basic[:USER], header:NAME, query:NAME, cookie:NAME or env:NAME")
    .option("--description <text>", "one line on what it is for")
    .action(async (name: string, flags: AddFlags) => {
      const request = await requestOf(name, flags);
      const client = await cli.connect(["registry"]);
      const { api: added } = await client.service(RegistryServiceService).registerApi(request);
      if (added) cli.out.message(Api, added, describe(added));
    });

  api
    .command("list")
    .description("List the registered APIs")
    .action(async () => {
      const registry = (await cli.connect([])).service(RegistryServiceService);
      const pages = allPages(
        (pageToken) => registry.listApis({ pageToken }),
        (page) => page.apis,
      );
      const columns: Record<string, (item: Api) => string | number> = {
        NAME: ({ name }) => name,
        KIND: ({ kind }) => KINDS.get(kind) ?? "unknown",
        OPERATIONS: (item) => (item.kind === ApiKind.API_KIND_HOST ? "-" : item.operationCount + skippedNote(item)),
        CREDENTIAL: (item) => schemeOf(item) ?? "none",
        WHERE: ({ urls, command }) => urls.join(", ") || command,
      };
      cli.out.list(Api, await Array.fromAsync(pages), columns, "No API is registered.");
    });

  api
    .command("remove")
    .description("Remove an API and its credential")
    .argument("<name>")
    .action(async (name: string) => {
      await (await cli.connect([])).service(RegistryServiceService).deleteApi({ name });
      cli.out.note(`Removed ${name}.`);
    });
}

function describe(api: Api): string {
  const { name, kind, urls, operationCount } = api;
  const scheme = schemeOf(api);
  const facts = [
    kind === ApiKind.API_KIND_HOST ? "a host" : `${operationCount} operation${operationCount === 1 ? "" : "s"}`,
    urls.length > 0 && ` at ${urls.join(", ")}`,
    scheme && `, with a credential (${scheme})`,
  ];
  return [`Registered ${name}: ${facts.filter(Boolean).join("")}.`, ...skippedLines(api)].join("\n");
}

function skippedNote({ skippedOperationCount: count }: Api): string {
  return count > 0 ? ` (${count} skipped)` : "";
}

function skippedLines({ skippedOperationCount: count, skippedOperations: named }: Api): string[] {
  const lines = named.map(({ id, route, cause }) => `Skipped ${id} (${route}): ${cause}`);
  return count > named.length ? [...lines, `Skipped ${count - named.length} more.`] : lines;
}

function schemeOf({ credentialScheme }: Api): string | undefined {
  if (credentialScheme === CredentialScheme.CREDENTIAL_SCHEME_UNSPECIFIED) return undefined;
  return credentialSchemeToJSON(credentialScheme).replace("CREDENTIAL_SCHEME_", "").toLowerCase();
}
