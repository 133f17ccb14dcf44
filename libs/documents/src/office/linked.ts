// What a page, a slide or a sheet shows from parts of their own: charts, diagrams, and pages pasted in whole.
import { type Block, oneLine, paragraph, wordsOf } from "../blocks.ts";
import { blocksOfHtml } from "../html.ts";
import { Refusal } from "../refusal.ts";
import { blocksOf } from "./body.ts";
import { shownNumber } from "./number-formats.ts";
import type { Link, Package } from "./package.ts";
import { all, child, type Element } from "./xml.ts";

export async function readLinked(pack: Package, links: Link[]): Promise<Map<string, Block[]>> {
  const linked = new Map<string, Block[]>();
  for (const { id, type, path } of links) {
    if (type === "chart" || type === "chartEx") linked.set(id, chartOf(await pack.xml(path)));
    if (type === "diagramData") linked.set(id, blocksOf(await pack.xml(path), { linked: new Map() }));
    if (type !== "aFChunk") continue;
    if (!/\.x?html?$/.test(path)) {
      throw new Refusal("holds a file of another format, which Word has yet to convert. Save it again in Word.");
    }
    linked.set(id, blocksOfHtml(new TextDecoder().decode(await pack.bytes(path))));
  }
  return linked;
}

/** Its titles, and its figures as a table. */
function chartOf(chart: Element): Block[] {
  const titles = all(chart, "title").map(
    (title) => wordsOf(blocksOf(title, { linked: new Map() })) || [...pointsOf(title).values()].join(" "),
  );
  const series = all(chart, "ser").map((one) => ({
    name: oneLine(all(child(one, "tx"), "v")[0]?.text ?? ""),
    labels: pointsOf(child(one, "cat") ?? child(one, "xVal")),
    values: pointsOf(child(one, "val") ?? child(one, "yVal")),
  }));
  const sharing = Map.groupBy(series, ({ labels }) => JSON.stringify([...labels]));
  const tables = [...sharing.values()].flatMap((group): Block[] => {
    const places = new Set(group.flatMap(({ values }) => [...values.keys()]));
    const rows = [...places].map((at) => [
      group[0]?.labels.get(at) ?? "",
      ...group.map(({ values }) => values.get(at) ?? ""),
    ]);
    return rows.length > 0 ? [{ kind: "table", columns: ["", ...group.map(({ name }) => name)], rows }] : [];
  });
  return [...paragraph(titles.filter(Boolean).join("\n")), ...tables];
}

function pointsOf(data: Element | undefined): Map<string, string> {
  const pattern = all(data, "formatCode")[0]?.text;
  const points = new Map<string, string>();
  for (const point of all(data, "pt")) {
    const [at = "", value] = [point.attributes.idx, child(point, "v")?.text ?? ""];
    points.set(at, oneLine(`${points.get(at) ?? ""} ${pattern ? shownNumber(value, pattern) : value}`));
  }
  return points;
}
