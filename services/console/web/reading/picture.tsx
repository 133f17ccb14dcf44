import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { byteSize } from "../state/format.ts";
import type { TaskFile } from "./read-file.ts";
import { useParsed } from "./use-parsed.ts";

interface Props {
  file: TaskFile;
  alt: string;
  /** What stands in its place, given a sentence that says why. */
  otherwise(why: string): VNode;
}

export function Picture(props: Props): VNode | null {
  const { blob, text, isWhole } = props.file;
  const { value: isFit, problem, isStale } = useParsed("svg", text !== undefined && isWhole ? [text] : undefined);
  if (!isWhole) return props.otherwise(`It is larger than ${byteSize(blob.size)}.`);
  if (text === undefined) return <Drawn {...props} />;
  if (isStale) return null;
  return isFit ? <Drawn {...props} /> : props.otherwise(problem ?? "");
}

/**
 * In an `img`, an SVG runs no script and loads nothing. In a tab of its own it would be a page of this origin, so its
 * address is revoked as soon as it is drawn. Other pictures have a type that no tab renders.
 */
function Drawn({ file: { blob, text }, alt, otherwise }: Props): VNode {
  const isSvg = text !== undefined;
  const src = useMemo(() => URL.createObjectURL(isSvg ? new Blob([text], { type: "image/svg+xml" }) : blob), [blob]);
  const [broken, setBroken] = useState<string>();
  const revoke = (): void => URL.revokeObjectURL(src);
  useEffect(() => revoke, [src]);
  function fail(): void {
    revoke();
    setBroken(src);
  }
  if (broken === src) return otherwise("It is damaged, or not what its name says.");
  return <img class="picture" src={src} alt={alt} onLoad={isSvg ? revoke : undefined} onError={fail} />;
}
