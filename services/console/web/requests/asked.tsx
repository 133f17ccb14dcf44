import { spellOut } from "@cuebus/system/spell-out";
import type { VNode } from "preact";
import { readText } from "../api/http.ts";
import type { InputRequest } from "../api/json.ts";
import { viewCall } from "../state/calls.ts";
import { counted, visible } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/hooks.ts";
import { download, inRuns } from "../ui/long-text.tsx";
import { Problem } from "../ui/parts.tsx";
import { isApproval } from "./wording.ts";

/** Past either, its start may be out of sight by the time that its buttons are reached. */
const SHORT = { lines: 12, chars: 1_000 };

export const isCut = ({ truncated, toolCall }: InputRequest): boolean => Boolean(truncated || toolCall?.truncated);

export async function readWhole(taskId: string, request: InputRequest, signal: AbortSignal): Promise<InputRequest> {
  const { id, toolCall: call } = request;
  const text = request.truncated ? await readText(taskId, `request:${id}`, signal) : request.text;
  const whole = call?.truncated ? { arguments: await readText(taskId, `call:${call.id}`, signal) } : {};
  return { ...request, text, truncated: false, toolCall: call && { ...call, ...whole, truncated: false } };
}

/** Text of which nothing is unseen, or can change how the rest looks. */
export const spelledOut = (text: string): string => spellOut(visible(text));

interface Props {
  taskId: string;
  request: InputRequest;
}

/** What is asked: plain text, wrapped, and never folded or in a box that scrolls, so that its buttons follow its end. */
export function Asked({ taskId, request }: Props): VNode {
  const { text = "", permission, toolCall, bodyArtifactId: artifact } = request;
  const saving = useAction();
  if (!isApproval(request)) return <p class="prose">{inRuns(visible(text))}</p>;
  // Below the question stands the request that will be sent.
  const [question = "", ...sent] = permission?.once ? text.split("\n") : [text];
  const fields = toolCall ? viewCall(toolCall).fields : [];
  const all = [text, ...fields.map(([, value]) => value)].join("\n");
  const lines = all.split("\n").length;
  return (
    <>
      <p class="prose">{inRuns(spelledOut(question))}</p>
      {sent.length > 0 && <pre>{inRuns(spelledOut(sent.join("\n")))}</pre>}
      {artifact && (
        <p>
          <Button onClick={() => saving.run(() => download(taskId, { artifact }, `${request.id}.body`))}>
            Download the whole body
          </Button>
        </p>
      )}
      {permission && toolCall && <p class="muted">It comes from this call of {spelledOut(toolCall.name ?? "")}:</p>}
      {fields.map(([name, value]) => (
        <div key={name} class="request-field">
          <span class="muted">{spelledOut(name)}</span>
          <pre>{inRuns(spelledOut(value))}</pre>
        </div>
      ))}
      {isCut(request) ? (
        <p class="notice warn">This is only its start. It can be approved once the rest has loaded.</p>
      ) : (
        (lines > SHORT.lines || all.length > SHORT.chars) && (
          <p class="muted">
            That is its end: {counted(lines, "line")}, {counted(all.length, "character")} in all.
          </p>
        )
      )}
      <Problem error={saving.error} />
    </>
  );
}
