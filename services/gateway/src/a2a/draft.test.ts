import { expect, test } from "vitest";
import { artifact } from "./artifacts.ts";
import { type Chunk, Draft } from "./draft.ts";
import { textPart } from "./parts.ts";

const PIECES = ["It ", "", "is ", "teal", "."];
const WHOLE = PIECES.join("");

const applied = (text: string, { artifact, append }: Chunk): string =>
  (append ? text : "") + artifact.parts[0].content.value;

test("whichever pieces are lost, a client has only ever the answer's start, and at last the answer", () => {
  for (let lost = 0; lost < 2 ** PIECES.length; lost++) {
    const draft = new Draft();
    const remark = [...draft.add(1, "Let "), ...draft.add(2, "me see."), ...draft.withdraw()];
    let text = remark.reduce(applied, "");
    const chunks = PIECES.flatMap((piece, index) => (lost & (2 ** index) ? [] : draft.add(index + 1, piece)));
    expect(chunks.length).toBeGreaterThanOrEqual(lost === 0 ? 3 : 0);
    for (const chunk of [...chunks, draft.finish(artifact("answer", "answer", [textPart(WHOLE)]))]) {
      expect(WHOLE.startsWith(text)).toBe(true);
      text = applied(text, chunk);
    }
    expect([text, draft.withdraw()]).toEqual([WHOLE, []]);
  }
});

test("an answer that is not what was streamed takes its place", () => {
  const draft = new Draft();
  const chunks = [
    ...draft.add(1, "No"),
    ...draft.add(2, "."),
    draft.finish(artifact("answer", "", [textPart("Yes.")])),
  ];
  expect(chunks.reduce(applied, "")).toBe("Yes.");
});
