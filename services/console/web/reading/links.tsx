// The links and pictures of Markdown. Only here does an address that a model wrote reach an attribute.
import type { ComponentChildren, VNode } from "preact";
import { useContext } from "preact/hooks";
import { mayPass, messageOf } from "../api/errors.ts";
import { headOf, visible } from "../state/format.ts";
import { hrefOf } from "../state/route.ts";
import { useLoad } from "../ui/hooks.ts";
import { destinationOf, namesItself } from "./destination.ts";
import { Picture } from "./picture.tsx";
import { FilesRevision, readFile, type TaskFile } from "./read-file.ts";
import { formatOf, readable } from "./text.ts";

const MAX_PICTURES = 100;
const MAX_ADDRESS_SHOWN = 200;

/** What the parts of one text share. */
export interface Setting {
  taskId: string | undefined;
  base: string | undefined;
  anchors: Set<string>;
  /** How many pictures of the task it has so far. */
  pictures: number;
}

interface Reference {
  address: string;
  words: string;
  /** Links do not nest, so of a picture in a link, only the words remain. */
  isInLink?: boolean;
}

function jump(event: MouseEvent, name: string): void {
  event.preventDefault();
  const root = (event.currentTarget as Element).closest(".markdown");
  const target = root?.querySelector<HTMLElement>(`[data-anchor="${CSS.escape(name)}"]`);
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: target.localName === "sup" ? "center" : "start" });
}

const leadsTo = (text: string): VNode => (
  <>
    {" "}
    <bdo class="destination" dir="ltr">
      ({visible(text)})
    </bdo>
  </>
);

export function drawLink({ address, words }: Reference, children: ComponentChildren, setting: Setting): VNode {
  const to = destinationOf(address, setting.base, location.origin);
  if (to.kind === "outside") {
    return (
      <>
        <a href={to.href} title={to.href} target="_blank" rel="noopener noreferrer">
          {children}
        </a>
        {!namesItself(words, to.href) && leadsTo(to.shown)}
      </>
    );
  }
  if (to.kind === "file" && setting.taskId) {
    return (
      <>
        <a href={hrefOf(`/tasks/${setting.taskId}`, { tab: "files", file: to.path })} title={visible(to.path)}>
          {children}
        </a>
        {words !== to.path && leadsTo(to.path || "workspace")}
      </>
    );
  }
  if (to.kind === "anchor" && setting.anchors.has(to.name)) {
    // The address's fragment is the console's route, so it stays as it is.
    return (
      <a href={location.hash} onClick={(event) => jump(event, to.name)}>
        {children}
      </a>
    );
  }
  const shown = address.length > MAX_ADDRESS_SHOWN ? `${headOf(address, MAX_ADDRESS_SHOWN)}…` : address;
  return (
    <>
      {children}
      {address && words !== address && leadsTo(shown)}
    </>
  );
}

export function drawPicture(reference: Reference, setting: Setting): VNode {
  const { address, words, isInLink } = reference;
  const to = destinationOf(address, setting.base, location.origin);
  const name = readable(words) || "Picture";
  const without = (why: string): VNode => (
    <span class="no-picture">
      {isInLink ? name : drawLink(reference, name, setting)} <small>{why}</small>
    </span>
  );
  if (to.kind === "outside") return without("Remote picture, not loaded");
  if (to.kind !== "file" || !setting.taskId || !/picture|svg/.test(formatOf(to.path)))
    return without("Picture not shown");
  if (++setting.pictures > MAX_PICTURES) return without(`Only the first ${MAX_PICTURES} pictures show in place`);
  return <FilePicture taskId={setting.taskId} path={to.path} alt={readable(words || to.path)} without={without} />;
}

/** Pictures come one at a time, because a browser has only six connections for all that the page asks. */
let lastPicture: Promise<unknown> = Promise.resolve();

function FilePicture(props: { taskId: string; path: string; alt: string; without(why: string): VNode }): VNode {
  const { taskId, path, alt, without } = props;
  const { value, error } = useLoad<TaskFile>(
    (signal, last) => {
      const picture = lastPicture.then(() => readFile(taskId, path, signal, last));
      lastPicture = picture.catch(() => {});
      return picture;
    },
    `${taskId} ${path}`,
    useContext(FilesRevision),
  );
  const otherwise = (why: string): VNode => without(`Picture not shown. ${visible(why)}`);
  if (value && (!error || mayPass(error))) return <Picture file={value} alt={alt} otherwise={otherwise} />;
  return error ? otherwise(messageOf(error)) : <span class="no-picture loading">{alt}</span>;
}
