import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { cachedShare, compact, dollars, visible, whole } from "../state/format.ts";
import type { ListedTask } from "../state/listing.ts";
import { moveAmongLinks } from "../ui/keys.ts";
import { Ago, StateBadge } from "../ui/parts.tsx";

const FIGURES = ["Steps", "Input", "Cached", "Cost", "Updated"];

export function TaskTable({ rows, onPointed }: { rows: ListedTask[]; onPointed(isPointed: boolean): void }): VNode {
  return (
    <table class="table task-list" onKeyDown={moveAmongLinks}>
      <thead>
        <tr>
          <th class="state">State</th>
          <th>Task</th>
          <th class="agent">Agent</th>
          {FIGURES.map((name) => (
            <th key={name} class={`figure ${name.toLowerCase()}-column`}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      {/* A pointer that merely lay there when the list came is about to click nothing. */}
      <tbody onPointerMove={() => onPointed(true)} onPointerLeave={() => onPointed(false)}>
        {rows.map((row) => (
          <Row key={row.task.id} row={row} />
        ))}
      </tbody>
    </table>
  );
}

/** A row that has not changed is not drawn again. */
const Row = ({ row }: { row: ListedTask }): VNode => useMemo(() => drawRow(row), [row]);

function drawRow({ task, origin, isDeleted }: ListedTask): VNode {
  const { id = "", title, status, config, steps = 0, usage, updateTime, continuedTaskId } = task;
  const name = visible(title || id);
  return (
    <tr data-task={id}>
      <td class="state">
        {isDeleted ? <span class="badge">Deleted</span> : <StateBadge state={status?.state} reason={status?.reason} />}
      </td>
      <td class="title">
        <a href={`#/tasks/${id}`} title={name}>
          {isDeleted ? <s>{name}</s> : name}
        </a>
        {continuedTaskId && <small>↳ Follow-up{origin && ` to ${visible(origin)}`}</small>}
      </td>
      <td class="agent muted">{config?.agent}</td>
      <td class="figure wide-only">{whole(steps)}</td>
      <td class="figure wide-only">{compact(usage?.inputTokens)}</td>
      <td class="figure wide-only">{cachedShare(usage)}</td>
      <td class="figure">{dollars(usage?.costUsd)}</td>
      <td class="figure muted">
        <Ago time={updateTime} />
      </td>
    </tr>
  );
}
