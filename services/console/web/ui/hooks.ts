import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { mayPass, messageOf } from "../api/errors.ts";
import { type Feed, follow, type Link } from "../api/follow.ts";
import { backoffMs, pause } from "../api/pause.ts";
import { inSession } from "../api/session.ts";
import { announce } from "./announce.ts";
import { useTurn } from "./turns.ts";

const LEAST_GAP_MS = 300;
const REFRESH_MS = 5_000;

export interface Loaded<T> {
  value?: T;
  error?: unknown;
  reload(): void;
}

/**
 * Loads afresh when `key` changes, and again, keeping the value meanwhile, when `revision` does. One load runs at a
 * time and the next waits in proportion, so a busy task cannot flood the gateway. It tries again through an outage.
 */
export function useLoad<T>(
  load: (signal: AbortSignal, previous: T | undefined) => Promise<T>,
  key: string,
  revision?: unknown,
): Loaded<T> {
  const [state, setState] = useState<{ key: string; value?: T; error?: unknown }>({ key });
  const latest = useRef({ load, wake: () => {} });
  latest.current.load = load;

  // Before the frame is drawn, since a page's loads wait for each other.
  useLayoutEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    let [isWanted, isRunning, failures] = [false, false, 0];
    let value: T | undefined;
    latest.current.wake = async () => {
      isWanted = true;
      if (isRunning) return;
      for (isRunning = true; isWanted && !signal.aborted; ) {
        isWanted = false;
        const start = performance.now();
        try {
          value = await latest.current.load(signal, value);
          failures = 0;
          if (!signal.aborted) setState({ key, value });
        } catch (error) {
          isWanted ||= mayPass(error);
          failures++;
          if (!signal.aborted) setState({ key, value, error });
        }
        const gap = Math.min(Math.max(LEAST_GAP_MS, 2 * (performance.now() - start)), 3_000);
        await pause(failures > 0 ? backoffMs(failures) : gap, signal);
      }
      isRunning = false;
    };
    return () => stop.abort();
  }, [key]);

  const reload = useCallback(() => void latest.current.wake(), []);
  useLayoutEffect(reload, [key, revision]);
  return state.key === key ? { ...state, reload } : { reload };
}

/** `useLoad` for what others can change. It loads again after each change that this page makes, and now and then while seen. */
export function useLive<T>(
  load: (signal: AbortSignal, previous: T | undefined) => Promise<T>,
  key: string,
  revision?: unknown,
): Loaded<T> {
  const loaded = useLoad(load, key, revision);
  useEffect(() => {
    const stop = new AbortController();
    const refresh = (): void => void (document.hidden || loaded.reload());
    const timer = setInterval(refresh, REFRESH_MS);
    for (const type of ["changed", "visibilitychange"]) addEventListener(type, refresh, stop);
    return () => {
      clearInterval(timer);
      stop.abort();
    };
  }, [loaded.reload]);
  return loaded;
}

/**
 * Follows a stream for as long as the component lives. It lets go while it is not this tab's turn, and catches up
 * later. Another `key` starts afresh, and null follows nothing.
 */
export function useFeed<Item>(
  feed: Omit<Feed<Item>, "onLink">,
  key: string | null = "",
): { link: Link; error?: unknown } {
  const fixed = useMemo(() => ({ feed, from: { cursor: "" } }), [key]);
  const [state, setState] = useState<{ of: unknown; link: Link; error?: unknown }>();
  const { link = "connecting", error } = state?.of === fixed ? state : {};
  const isWanted = useTurn(useOnEvent("visibilitychange", () => !document.hidden) && link !== "ended" && key !== null);
  useEffect(() => {
    const stop = new AbortController();
    const onLink = (link: Link): void =>
      setState((now) => (now?.of === fixed && now.link === link ? now : { of: fixed, link }));
    const fail = (error: unknown): void => setState({ of: fixed, link: "connecting", error });
    if (isWanted) follow({ ...fixed.feed, onLink }, fixed.from, stop.signal).catch(fail);
    return () => stop.abort();
  }, [isWanted, fixed]);
  return { link, error };
}

/** What `read` gives, read again at each such event of the window. */
export function useOnEvent<T>(type: string, read: () => T): T {
  const [value, setValue] = useState(read);
  const first = useRef(read).current;
  useEffect(() => {
    const update = (): void => setValue(first);
    update();
    addEventListener(type, update);
    return () => removeEventListener(type, update);
  }, [type, first]);
  return value;
}

export interface Action {
  run(work: () => Promise<unknown>): Promise<void>;
  busy: boolean;
  error: string;
}

/** Something that a person sets off. A second press while it runs does nothing. A failure shows even if they have gone. */
export function useAction(): Action {
  const [state, setState] = useState({ busy: false, error: "" });
  const isRunning = useRef(false);
  const hasGone = useRef(false);
  useLayoutEffect(() => () => void Object.assign(hasGone, { current: true }), []);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true, error: "" });
    const error = await inSession((async () => work())()).then(() => "", messageOf);
    isRunning.current = false;
    if (!hasGone.current) setState({ busy: false, error });
    else if (error) announce(`That failed. ${error}`, "bad");
  }
  return { ...state, run };
}

export function useNow(everyMs: number): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((count) => count + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}
