import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, headOf, whole } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { ScrollBox } from "./code.tsx";
import { AsWritten, Rendering } from "./markdown.tsx";
import { readable } from "./text.ts";
import { useParsed } from "./use-parsed.ts";

const PAGE_ROWS = 500;
const PAGE_CELLS = 5_000;
const WRAPPED_CHARS = 40;
const MAX_CELL_CHARS = 2_000;

const shown = (cell = ""): string => readable(cell.length > MAX_CELL_CHARS ? `${headOf(cell, MAX_CELL_CHARS)}…` : cell);

/** CSV or TSV, a page of rows at a time. */
export function Table({ text, isWhole }: { text: string; isWhole: boolean }): VNode {
  const { value: table, problem } = useParsed("table", [text, isWhole]);
  const [chosen, setPage] = useState(0);
  if (problem) return <AsWritten text={text} problem={problem} />;
  if (!table) return <Rendering />;
  const { titles, columns, rows, isCut } = table;
  const size = Math.min(PAGE_ROWS, Math.floor(PAGE_CELLS / columns.length));
  const last = Math.max(0, Math.ceil(rows.length / size) - 1);
  const page = Math.min(chosen, last);
  const start = page * size;
  const classOf = (cell: string | undefined, at: number): string | undefined =>
    cell && cell.length > WRAPPED_CHARS ? "long" : columns[at]?.isNumeric ? "to-right" : undefined;
  const turns = { First: 0, Previous: Math.max(0, page - 1), Next: Math.min(last, page + 1), Last: last };
  return (
    <div class="sheet">
      {titles.length > 0 && <p dir="auto">{titles.map(shown).join("\n")}</p>}
      <ScrollBox key={page} label="Table">
        <table class="cells">
          <thead>
            <tr>
              {columns.map(({ name }, at) => (
                <th key={at} class={classOf(name, at)} dir="auto">
                  {shown(name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(start, start + size).map((row, index) => (
              <tr key={index}>
                {columns.map((_, at) => (
                  <td key={at} class={classOf(row[at], at)} dir="auto">
                    {shown(row[at])}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollBox>
      <footer>
        <small aria-live="polite">
          {last > 0 && `${whole(start + 1)}–${whole(Math.min(start + size, rows.length))} of `}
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
