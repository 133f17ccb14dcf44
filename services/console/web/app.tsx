import type { VNode } from "preact";
import { useEffect, useErrorBoundary, useMemo } from "preact/hooks";
import { messageOf } from "./api/errors.ts";
import { rpc } from "./api/http.ts";
import { currentSession } from "./api/session.ts";
import { SECTIONS } from "./sections.tsx";
import { SignInPage } from "./sign-in.tsx";
import { parseRoute, type Route } from "./state/route.ts";
import { TopBar } from "./top-bar.tsx";
import { Button } from "./ui/button.tsx";
import { Caller, callerOf, useCaller } from "./ui/caller.ts";
import { useLive, useOnEvent } from "./ui/hooks.ts";
import { Notices } from "./ui/notices.tsx";
import { Awaiting, Empty } from "./ui/parts.tsx";

export function App(): VNode {
  const { key, notice } = useOnEvent("sessionchange", currentSession);
  return key ? <Shell key={key} /> : <SignInPage notice={notice} />;
}

function Shell(): VNode {
  const route = parseRoute(useOnEvent("hashchange", () => location.hash));
  // Live, so that every page learns of a key that is revoked or has lost a right.
  const who = useLive((signal) => rpc("TenantService", "getTenant", {}, { signal }), "");
  const key = who.value?.caller;
  const caller = useMemo(() => callerOf(key), [JSON.stringify(key)]);
  const sections = SECTIONS.filter(({ isOpenTo }) => key && (isOpenTo?.(caller) ?? true));
  // A conversation goes from one task's address to the next, and stays on the page meanwhile.
  const pageKey = route.path.replace(/^\/tasks\/.*/, "task");
  return (
    <Caller.Provider value={caller}>
      <div class="shell">
        <TopBar sections={sections} path={route.path} />
        <Notices />
        <main tabIndex={-1}>
          {key ? <Page key={pageKey} route={route} /> : <Awaiting loaded={who} what="the console" />}
        </main>
      </div>
    </Caller.Provider>
  );
}

function Page({ route }: { route: Route }): VNode {
  const [error, reset] = useErrorBoundary();
  useEffect(() => void (error && reset()), [route.path]);
  const caller = useCaller();
  if (error) {
    return (
      <Empty title="This page could not be drawn">
        <p role="alert">{messageOf(error)}</p>
        <Button onClick={reset}>Try again</Button>
      </Empty>
    );
  }
  const [, id, name, ...rest] = route.path.split("/");
  const section = SECTIONS.find((section) => section.id === id && rest.length === 0);
  if (section && (section.isOpenTo?.(caller) ?? true)) return <section.Page name={name} query={route.query} />;
  return (
    <Empty title={section ? "This key may not see this page" : "There is no such page"}>
      <a href="#/tasks">Go to the tasks</a>
    </Empty>
  );
}
