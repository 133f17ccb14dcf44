/** A note is something that is missing, and that either is not needed or is fetched when it is. */
export interface Finding {
  part: string;
  state: "ok" | "note" | "fail";
  detail: string;
}
