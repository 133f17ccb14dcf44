import type { Bus } from "@cuebus/actors";
import * as api from "@cuebus/protocol/api";
import {
  type ApiRecord,
  beginUserAuthorization,
  findUserCredentials,
  finishUserAuthorization,
  isUsableWith,
  listApis,
  noSuchApi,
  removeUserCredentials,
  setUserCredential,
  type UserCredential,
  type UserCredentialRequest,
} from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import type { Directory } from "@cuebus/tenants";
import { z } from "zod";
import { pageSizeOf, readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import { boundToUser, type Call, defineService, pinnedToAgent, type Service } from "../rpc/service.ts";
import { existingTenant } from "../rpc/tenant-named.ts";
import { checked, invalid, Name, quote } from "../rpc/validate.ts";
import { credentialOf, descriptionOf, oauthStateOf, placeOf, userPolicyOf } from "./messages.ts";

type Named = { tenantId: string; user: string };

const PageEnd = z.object({ user: z.string(), api: z.string() });

export function credentialService(bus: Bus, directory: Directory): Service {
  async function scopeOf(request: Named, call: Call): Promise<{ tenant: string; user: string | undefined }> {
    if (call.user === undefined && call.agent !== undefined) throw pinnedToAgent(call, "manage users' credentials");
    const named = checked("user", Name, request.user) || undefined;
    if (call.user !== undefined && (named ?? call.user) !== call.user) throw boundToUser("name another");
    return { tenant: await existingTenant(directory, call, request.tenantId), user: call.user ?? named };
  }

  async function ownerOf(request: Named, call: Call): Promise<{ tenant: string; user: string }> {
    const { tenant, user } = await scopeOf(request, call);
    if (user === undefined) throw invalid("INVALID_FIELD", "user must be given, since this key is bound to none.");
    return { tenant, user };
  }

  async function givenIn(request: api.SetUserCredentialRequest, call: Call): Promise<UserCredentialRequest> {
    const credentials = request.credentials.map(credentialOf);
    return { ...(await ownerOf(request, call)), api: request.api, credentials, oauth: request.oauth };
  }

  return defineService(api.CredentialServiceService, {
    setUserCredential: {
      scope: "user",
      handle: async (request, call) => ({
        credential: messageOf(await setUserCredential(bus, await givenIn(request, call), call.signal)),
      }),
    },
    beginUserAuthorization: {
      scope: "user",
      handle: async (request, call) =>
        beginUserAuthorization(
          bus,
          { ...(await givenIn(request, call)), redirectUrl: request.redirectUrl },
          call.signal,
        ),
    },
    finishUserAuthorization: {
      scope: "user",
      async handle({ session, callbackUrl, ...named }, call) {
        const callback = { ...(await ownerOf(named, call)), session, callbackUrl };
        return { credential: messageOf(await finishUserAuthorization(bus, callback, call.signal)) };
      },
    },
    listUserCredentials: {
      scope: "read_only",
      async handle(request, call) {
        const { tenant, user } = await scopeOf(request, call);
        const [name, after] = [request.api || undefined, readPageToken(request.pageToken, PageEnd)];
        const apis = (await listApis(bus, tenant, { isLenient: true })).filter(
          (one) => one.name === (name ?? one.name),
        );
        if (name !== undefined && apis.length === 0) throw noSuchApi(name);
        const found = findUserCredentials(bus, tenant, { user, api: name }, after);
        const { items, last } = await takePage(found, pageSizeOf(request.pageSize));
        return {
          credentials: items.map((one) => messageOf(one, !apis.some((record) => isUsableWith(one, record)))),
          nextPageToken: last ? writePageToken({ user: last.user, api: last.api }) : "",
          apis: after ? [] : apis.filter(({ users }) => users).map((record) => userApiOf(record, call)),
        };
      },
    },
    deleteUserCredential: {
      scope: "user",
      async handle(request, call) {
        const { tenant, user } = await ownerOf(request, call);
        if ((await removeUserCredentials(bus, tenant, { user, api: request.api })) > 0) return {};
        const text = `The user ${quote(user)} has no credential for ${quote(request.api)}.`;
        throw new CuebusError("not_found", "CREDENTIAL_NOT_FOUND", text);
      },
    },
  });
}

function messageOf(credential: UserCredential, stale = false): api.UserCredential {
  const { api: name, user, credentials, setAt } = credential;
  const oauth = oauthStateOf(credential);
  return { api: name, user, credentials: credentials.map(placeOf), oauth, stale, setTime: new Date(setAt) };
}

function userApiOf(record: ApiRecord, call: Call): api.UserApi {
  const { name, users, oauth } = record;
  return {
    name,
    description: descriptionOf(record, call),
    userCredentials: userPolicyOf(users),
    places: users?.places.map(placeOf) ?? [],
    signsIn: oauth?.flow === "authorization_code",
    redirectUrl: oauth?.redirectUrl ?? "",
  };
}
