import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, whole } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { ScrollBox } from "./code.tsx";
import { AsWritten, Rendering } from "./markdown.tsx";
import { readable } from "./text.ts";
import { useParsed } from "./use-parsed.ts";

const WRAPPED_CHARS = 40;

/** CSV or TSV, a page of rows at a time. */
export function Table({ text, isWhole }: { text: string; isWhole: boolean }): VNode {
  const { value: table, problem } = useParsed("table", [text, isWhole]);
  const [chosen, setPage] = useState(0);
  if (problem) return <AsWritten text={text} problem={problem} />;
  if (!table) return <Rendering />;
  const { titles, columns, rows, pages, isCut } = table;
  const last = pages.length - 1;
  const page = Math.min(chosen, last);
  const [start = 0, end = rows.length] = pages.slice(page, page + 2);
  const classOf = (cell: string | undefined, at: number): string | undefined =>
    cell && cell.length > WRAPPED_CHARS ? "long" : columns[at]?.isNumeric ? "to-right" : undefined;
  const turns = { First: 0, Previous: Math.max(0, page - 1), Next: Math.min(last, page + 1), Last: last };
  return (
    <div class="sheet">
      {titles.length > 0 && <p dir="auto">{titles.map(readable).join("\n")}</p>}
      <ScrollBox key={page} label="Table">
        <table class="cells">
          <thead>
            <tr>
              {columns.map(({ name }, at) => (
                <th key={at} class={classOf(name, at)} dir="auto">
                  {readable(name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(start, end).map((row, index) => (
              <tr key={index}>
                {columns.map((_, at) => (
                  <td key={at} class={classOf(row[at], at)} dir="auto">
                    {readable(row[at] ?? "")}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollBox>
      <footer>
        <small aria-live="polite">
          {last > 0 && `${whole(start + 1)}–${whole(end)} of `}
          {counted(rows.length, "row")}, {counted(columns.length, "column")}
          {isCut && ". The download has more."}
        </small>
        {last > 0 && (
          <span>
            {Object.entries(turns).map(([name, to]) => (
              <Button key={name} kind="quiet" onClick={() => setPage(to)}>
                {name}
              </Button>
            ))}
          </span>
        )}
      </footer>
    </div>
  );
}
