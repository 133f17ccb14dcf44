// The images of a prompt, which providers limit in number and in bytes.
import type { Mend, Mended } from "@cuebus/protocol";
import { type History, isStep, type Step, setupOf } from "./history.ts";

/** With more, Anthropic takes none that is over 2,000 pixels a side. */
const USUAL_MAX_IMAGES = 20;
/** In base64. Gemini takes requests of 20 MB. */
const MAX_IMAGE_CHARS = 16_000_000;

const stepsWithImages = ({ parts }: History): Step[] =>
  parts.filter(isStep).filter(({ calls }) => calls.some(({ result }) => result?.images?.length));

const imagesOf = ({ calls }: Step) => calls.flatMap(({ result }) => result?.images ?? []);

/** Past a limit, older images go until half of it is free, so that the next image does not break the prefix again. */
export function excessImages(history: History): Mended | undefined {
  const { maxImages = USUAL_MAX_IMAGES } = setupOf(history).model.rules ?? {};
  const sizes = stepsWithImages(history).flatMap((step) => imagesOf(step).map(({ base64 }) => base64.length));
  const newestWithin = (share: number): number => {
    let chars = 0;
    const over = sizes.toReversed().findIndex((size, index) => {
      chars += size;
      return index + 1 > maxImages * share || chars > MAX_IMAGE_CHARS * share;
    });
    return over < 0 ? sizes.length : over;
  };
  const most = newestWithin(1);
  if (most === sizes.length) return undefined;
  const newest = history.parts.findLast(isStep);
  const unseen = newest ? imagesOf(newest).length : 0;
  const to = sizes.length - Math.max(newestWithin(0.5), Math.min(most, unseen));
  const note = `[Image left out: you can see only ${most} at a time. Read it again if you need it.]`;
  const text = `A note took the place of the oldest ${to} of ${sizes.length} images, which are too many for one request.`;
  return { type: "mended", text, movesPrefix: true, dropsImages: { from: 0, to, note } };
}

/** Returns the steps that it has changed. */
export function replaceImages(history: History, { from, to, note }: NonNullable<Mend["dropsImages"]>): Step[] {
  const changed = new Set<Step>();
  let index = 0;
  for (const step of stepsWithImages(history)) {
    for (const call of step.calls) {
      const { result } = call;
      const images = result?.images?.filter(() => index++ < from || index > to) ?? [];
      if (!result?.images || images.length === result.images.length) continue;
      call.result = { ...result, text: `${result.text}\n${note}`, images: images.length > 0 ? images : undefined };
      changed.add(step);
    }
  }
  return [...changed];
}
