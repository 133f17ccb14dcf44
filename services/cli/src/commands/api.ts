import { allPages, type Init, type Service } from "@cuebus/client/source";
import {
  Api,
  ApiKind,
  CredentialServiceService,
  type MissingCredential,
  type RegisterApiRequest,
  RegistryServiceService,
} from "@cuebus/protocol/api";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { type AddFlags, requestOf, signsIn, USER_POLICIES } from "./api/request.ts";
import { placeText, schemesOf } from "./api/schemes.ts";
import { type SignInSteps, signIn, withSignInFlags } from "./api/sign-in.ts";
import { ofTenant, type TenantFlag } from "./tenant-flag.ts";
import { repeated } from "./values.ts";

const KINDS = new Map<ApiKind, string>([
  [ApiKind.API_KIND_OPENAPI, "openapi"],
  [ApiKind.API_KIND_MCP_HTTP, "mcp"],
  [ApiKind.API_KIND_MCP_STDIO, "mcp (stdio)"],
  [ApiKind.API_KIND_HOST, "host"],
]);

const USERS_HELP =
  "whether tasks call with their user's own credential; optional falls back to the tenant's (default: as it was)";

export function register(program: Command, cli: Cli): void {
  const api = program.command("api").description("Register APIs, MCP servers and private hosts for tasks to use");

  withSignInFlags(ofTenant(api.command("add")))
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
    .addOption(new Option("--user-credentials <policy>", USERS_HELP).choices(Object.keys(USER_POLICIES)))
    .option("--user-auth <scheme>", "where a user's secret goes, if not where the tenant's does (repeatable)", repeated)
    .option("--description <text>", "one line on what it is for")
    .addHelpText("after", `\nA URL may hold \${VAR}, in single quotes, to keep its key off the command line.`)
    .action(async (name: string, flags: AddFlags) => {
      const request = await requestOf(name, flags);
      const registry = (await cli.connect(["registry"])).service(RegistryServiceService);
      if (signsIn(flags)) return report(cli, (await signIn(cli, stepsOf(registry, request), flags)).api, flags);
      const { api: before } = await registry.getApi({ name, tenantId: flags.tenant }).catch(() => ({ api: undefined }));
      const { api: added } = await registry.registerApi(request).catch(async (error) => {
        if (error.reason !== "OAUTH_REQUIRED" || request.credential || flags.mcp === undefined) throw error;
        cli.out.note(`${name} asks for OAuth. A service would give --client-id ID --client-secret-env VAR.`);
        return signIn(cli, stepsOf(registry, request), { ...flags, isUnasked: true });
      });
      await report(cli, added, flags);
      const [had, has] = [before, added].map((one) => (one ? tenantsSchemes(one) : []));
      if (had?.length && !has?.length) {
        cli.out.note(
          `The ${name} that it replaces had a credential (${had.join(", ")}), and this one has none.`,
          "yellow",
        );
      }
    });

  withSignInFlags(ofTenant(api.command("login")))
    .description("Sign in to a registered MCP server again")
    .argument("<name>")
    .option("--scope <scope>", "an OAuth scope to ask for, in place of the last ones (repeatable)", repeated)
    .action(async (name: string, flags: Pick<AddFlags, "scope" | "redirectUrl" | "browser" | "tenant">) => {
      const named = { name, tenantId: flags.tenant };
      const registry = (await cli.connect(["registry"])).service(RegistryServiceService);
      const redirectUrl = flags.redirectUrl ?? ((await registry.getApi(named)).api?.oauth?.redirectUrl || undefined);
      const steps = stepsOf(registry, { ...named, oauth: { scopes: flags.scope } });
      await report(cli, (await signIn(cli, steps, { ...flags, redirectUrl })).api, flags);
    });

  ofTenant(api.command("list"))
    .description("List the registered APIs")
    .action(async ({ tenant: tenantId }: TenantFlag) => {
      const registry = (await cli.connect([])).service(RegistryServiceService);
      const pages = allPages(
        (pageToken) => registry.listApis({ pageToken, tenantId }),
        (page) => page.apis,
      );
      const columns: Record<string, (item: Api) => string | number> = {
        NAME: ({ name }) => name,
        KIND: ({ kind }) => KINDS.get(kind) ?? "unknown",
        OPERATIONS: (item) => (item.kind === ApiKind.API_KIND_HOST ? "-" : item.operationCount + skippedNote(item)),
        CREDENTIAL: (item) => [...usersOf(item), ...tenantsSchemes(item)].join(", ") || "none",
        WHERE: ({ urls, command }) => urls.join(", ") || command,
      };
      cli.out.list(Api, await Array.fromAsync(pages), columns, "No API is registered.");
    });

  ofTenant(api.command("remove"))
    .description("Remove an API, its credential and those of its users")
    .argument("<name>")
    .action(async (name: string, { tenant: tenantId }: TenantFlag) => {
      await (await cli.connect([])).service(RegistryServiceService).deleteApi({ name, tenantId });
      cli.out.note(`Removed ${name}.`);
    });
}

function stepsOf(
  registry: Service<typeof RegistryServiceService>,
  registration: Init<RegisterApiRequest>,
): SignInSteps<{ api?: Api }> {
  return {
    name: registration.name ?? "",
    begin: (redirectUrl) => registry.beginApiAuthorization({ registration, redirectUrl }),
    finish: (callback) => registry.finishApiAuthorization({ ...callback, tenantId: registration.tenantId }),
  };
}

async function report(cli: Cli, api: Api | undefined, { tenant: tenantId }: TenantFlag): Promise<void> {
  if (!api) return;
  const { name, missingCredentials } = api;
  cli.out.message(Api, api, describe(api));
  for (const missing of missingCredentials) cli.out.note(missingLine(missing), "yellow");
  if (usersOf(api).length === 0) return;
  const service = (await cli.connect()).service(CredentialServiceService);
  if (!(await service.listUserCredentials({ api: name, tenantId })).credentials.some(({ stale }) => stale)) return;
  const text = `Some users gave their credentials for an earlier address of ${name}. These are not sent to this one`;
  cli.out.note(`${text}: see \`cuebus credential list ${name}\`.`, "yellow");
}

function usersOf({ userCredentials }: Api): string[] {
  if (userCredentials === USER_POLICIES.required) return ["each user's own"];
  return userCredentials === USER_POLICIES.optional ? ["a user's own if given"] : [];
}

const tenantsSchemes = (api: Api): string[] => schemesOf(api, `api login ${api.name}`);

function describe(api: Api): string {
  const { name, kind, urls, operationCount } = api;
  const schemes = tenantsSchemes(api);
  const facts = [
    kind === ApiKind.API_KIND_HOST ? "a host" : `${operationCount} operation${operationCount === 1 ? "" : "s"}`,
    urls.length > 0 && ` at ${urls.join(", ")}`,
    schemes.length > 0 && `, with ${schemes.length === 1 ? "a credential" : "credentials"} (${schemes.join(", ")})`,
  ];
  const places = api.userCredentialPlaces.map(placeText).join(", ");
  const users = usersOf(api).map((whose) => `Tasks call it with ${whose} (${places}): see \`cuebus credential\`.`);
  return [`Registered ${name}: ${facts.filter(Boolean).join("")}.`, ...users, ...skippedLines(api)].join("\n");
}

function skippedNote({ skippedOperationCount: count }: Api): string {
  return count > 0 ? ` (${count} skipped)` : "";
}

function skippedLines({ skippedOperationCount: count, skippedOperations: named }: Api): string[] {
  const lines = named.map(({ id, route, cause }) => `Skipped ${id} (${route}): ${cause}`);
  return count > named.length ? [...lines, `Skipped ${count - named.length} more.`] : lines;
}

function missingLine({ place, oauth, operationCount: count }: MissingCredential): string {
  const where = place ? placeText(place) : "";
  const flags = oauth
    ? "--client-id ID --client-secret-env VAR, or a token with --secret-env VAR"
    : `--secret-env VAR --auth ${where}`;
  const which = `${count} operation${count === 1 ? " needs" : "s need"} ${oauth ? "OAuth" : `a credential (${where})`}`;
  return `${which}, which was not given. To give it, add the API again with ${flags}.`;
}
