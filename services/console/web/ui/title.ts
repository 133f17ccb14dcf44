import { useLayoutEffect } from "preact/hooks";

/** Each is set by the part of the page that knows it. */
const parts = { count: "", alert: "", page: "" };

export function useTitlePart(name: keyof typeof parts, text: string): void {
  // A plain effect waits for a frame, and a hidden tab draws none.
  useLayoutEffect(() => {
    function show(text: string): void {
      parts[name] = text;
      document.title = [parts.count, parts.alert, parts.page && `${parts.page} ·`, "cuebus"].filter(Boolean).join(" ");
    }
    show(text);
    return () => show("");
  }, [name, text]);
}

export const useTitle = (title: string): void => useTitlePart("page", title);
