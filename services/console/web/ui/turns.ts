// A browser has six connections to a host for all its tabs, and a stream holds one. So a hidden tab holds none, and of
// those in sight only the few that were used last do. The others catch up every few seconds.
import { useEffect, useState } from "preact/hooks";
import { newRequestId } from "../api/http.ts";

const HOLDERS = 3;
const ROUND_MS = 5_000;
const TURN_MS = 1_000;

/** Whether a stream that is wanted may be open now. */
export function useTurn(isWanted: boolean): boolean {
  const [isCrowded, setCrowded] = useState(false);
  const [isResting, setResting] = useState(false);

  useEffect(() => {
    if (!isWanted) return;
    const [channel, stop, id] = [new BroadcastChannel("cuebus.streams"), new AbortController(), newRequestId()];
    const usedSince = new Set<string>();
    function tell(holds: boolean): void {
      usedSince.clear();
      setCrowded(false);
      channel.postMessage({ id, holds });
    }
    channel.onmessage = ({ data }) => {
      usedSince[data.holds ? "add" : "delete"](data.id);
      setCrowded(usedSince.size >= HOLDERS);
    };
    for (const type of ["focus", "pointerdown"]) addEventListener(type, () => tell(true), stop);
    addEventListener("pagehide", () => tell(false), stop);
    tell(true);
    return () => {
      tell(false);
      stop.abort();
      channel.close();
    };
  }, [isWanted]);

  useEffect(() => {
    if (!isCrowded) return setResting(false);
    const timer = setTimeout(() => setResting(!isResting), isResting ? ROUND_MS - TURN_MS : TURN_MS);
    return () => clearTimeout(timer);
  }, [isCrowded, isResting]);

  return isWanted && !isResting;
}
