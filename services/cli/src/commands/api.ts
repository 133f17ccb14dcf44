import { allPages } from "@cuebus/client/source";
import {
  Api,
  ApiKind,
  type CredentialPlace,
  credentialSchemeToJSON,
  type MissingCredential,
  RegistryServiceService,
} from "@cuebus/protocol/api";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { type AddFlags, requestOf, signsIn } from "./api/request.ts";
import { signIn } from "./api/sign-in.ts";

const KINDS = new Map<ApiKind, string>([
  [ApiKind.API_KIND_OPENAPI, "openapi"],
  [ApiKind.API_KIND_MCP_HTTP, "mcp"],
  [ApiKind.API_KIND_MCP_STDIO, "mcp (stdio)"],
  [ApiKind.API_KIND_HOST, "host"],
]);

const REDIRECT_HELP = "where the browser is sent after a sign-in, if the client has a fixed one";
const NO_BROWSER_HELP = "only print the address of a sign-in";

const repeated = (value: string, all: string[] = []): string[] => [...all, value];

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
    .option("--env <NAME[=VALUE]>", "a variable for that command; with no value, this shell's (repeatable)", repeated)
    .option("--shared-session", "all tasks share one MCP session or process on each replica, and so its state")
    .option("--host <url>", "a private git or package server")
    .option("--secret-env <variable>", "the environment variable that holds a credential (repeatable)", repeated)
    .option(
      "--auth <scheme>",
      "where each goes: bearer, basic[:USER], header:NAME, query:NAME, cookie:NAME or env:NAME",
      repeated,
    )
    .option("--oauth", "sign in to the MCP server in a browser, as is done anyway if it asks for that")
    .option("--client-id <id>", "an OAuth client: a service's with its secret, or the one to sign in with")
    .option("--client-secret-env <variable>", "the environment variable that holds that client's secret")
    .option("--token-url <url>", "where a service gets its tokens, if not where the API says")
    .option("--issuer <url>", "the authorization server, if not the one that the API names")
    .option("--scope <scope>", "an OAuth scope to ask for, in place of those that the API names (repeatable)", repeated)
    .option("--token-param <NAME=VALUE>", "a further field of a service's token request, such as audience", repeated)
    .option("--redirect-url <url>", REDIRECT_HELP)
    .option("--no-browser", NO_BROWSER_HELP)
    .option("--description <text>", "one line on what it is for")
    .addHelpText("after", `\nA URL may hold \${VAR}, in single quotes, to keep its key off the command line.`)
    .action(async (name: string, flags: AddFlags) => {
      const request = await requestOf(name, flags);
      const registry = (await cli.connect(["registry"])).service(RegistryServiceService);
      if (signsIn(flags)) return report(cli, await signIn(cli, registry, request, flags));
      const { api: added } = await registry.registerApi(request).catch(async (error) => {
        if (error.reason !== "OAUTH_REQUIRED" || request.credential || flags.mcp === undefined) throw error;
        cli.out.note(`${name} asks for OAuth. A service would give --client-id ID --client-secret-env VAR.`);
        return { api: await signIn(cli, registry, request, { ...flags, isUnasked: true }) };
      });
      report(cli, added);
    });

  api
    .command("login")
    .description("Sign in to a registered MCP server again")
    .argument("<name>")
    .option("--scope <scope>", "an OAuth scope to ask for, in place of the last ones (repeatable)", repeated)
    .option("--redirect-url <url>", REDIRECT_HELP)
    .option("--no-browser", NO_BROWSER_HELP)
    .action(async (name: string, flags: Pick<AddFlags, "scope" | "redirectUrl" | "browser">) => {
      const registry = (await cli.connect(["registry"])).service(RegistryServiceService);
      const redirectUrl = flags.redirectUrl ?? ((await registry.getApi({ name })).api?.oauth?.redirectUrl || undefined);
      report(cli, await signIn(cli, registry, { name, oauth: { scopes: flags.scope } }, { ...flags, redirectUrl }));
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
        CREDENTIAL: (item) => schemesOf(item).join(", ") || "none",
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

function report({ out }: Cli, api: Api | undefined): void {
  if (!api) return;
  out.message(Api, api, describe(api));
  for (const missing of api.missingCredentials) out.note(missingLine(missing), "yellow");
}

function describe(api: Api): string {
  const { name, kind, urls, operationCount } = api;
  const schemes = schemesOf(api);
  const facts = [
    kind === ApiKind.API_KIND_HOST ? "a host" : `${operationCount} operation${operationCount === 1 ? "" : "s"}`,
    urls.length > 0 && ` at ${urls.join(", ")}`,
    schemes.length > 0 && `, with ${schemes.length === 1 ? "a credential" : "credentials"} (${schemes.join(", ")})`,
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

function schemesOf({ name, credentials, oauth }: Api): string[] {
  const state = oauth?.ended ? `oauth, ended: run \`cuebus api login ${name}\`` : `oauth at ${oauth?.tokenOrigin}`;
  return [...credentials.map(schemeOf), ...(oauth ? [state] : [])];
}

function schemeOf({ scheme }: CredentialPlace): string {
  return credentialSchemeToJSON(scheme).replace("CREDENTIAL_SCHEME_", "").toLowerCase();
}

function missingLine({ place, oauth, operationCount: count }: MissingCredential): string {
  const where = place ? [schemeOf(place), place.name].filter(Boolean).join(":") : "";
  const flags = oauth
    ? "--client-id ID --client-secret-env VAR, or a token with --secret-env VAR"
    : `--secret-env VAR --auth ${where}`;
  const which = `${count} operation${count === 1 ? " needs" : "s need"} ${oauth ? "OAuth" : `a credential (${where})`}`;
  return `${which}, which was not given. To give it, add the API again with ${flags}.`;
}
