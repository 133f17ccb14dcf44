// What the demo's model says. Its answers quote the commands' real output.
import { HOURS } from "./log.ts";

export const DEMO_TASK =
  "Customers could not check out today. Find out why from shop.log, write report.md, and post it to our status page.";

export interface Move {
  text?: string;
  calls?: { name: string; arguments: object }[];
}

/** An agent's next reply, given the results of its calls so far, in order. */
export type Player = (step: number, results: string[]) => Move;

const INSTRUCTIONS = {
  when: "Go through shop.log hour by hour, and say when requests failed.",
  what: "Say which paths in shop.log failed, and how long those requests took.",
  who: "Count the clients in shop.log that met a failure.",
  report: "Write report.md from the findings in ../notes.",
  post: "Post report.md to the status page.",
};
const PLAN = [
  { id: "when", title: "Find when it failed" },
  { id: "what", title: "Find what failed" },
  { id: "who", title: "Find who was hit" },
  { id: "report", title: "Write the report", depends_on: ["when", "what", "who"] },
  { id: "post", title: "Post it", depends_on: ["report"] },
];
const POSTED = "The status page has the report.";
const WRITE_REPORT = String.raw`{
  printf '# Checkout outage\n\n'
  sed 's/^/- /' ../notes/*.txt
  printf '\n| Busiest paths | Requests | Failed | Slowest |\n| --- | --: | --: | --: |\n'
  awk '{ n[$3]++; failed[$3] += $4 >= 500; if ($5 > ms[$3]) ms[$3] = $5 }
    END { for (p in n) print "| " p " | " n[p] " | " failed[p] " | " ms[p] " ms |" }' shop.log | sort -k4,4nr -k2,2 | head -3
  cat <<'END'

To see the requests that failed:

~~~bash
awk '$4 >= 500' shop.log | sort | head -n 5
~~~
END
} | tee report.md`;

const shell = (command: string): Move => ({ calls: [{ name: "shell", arguments: { command } }] });
const finding = (name: string, program: string): Move => shell(`awk '${program}' shop.log | tee ../notes/${name}.txt`);
const delegate = (...steps: (keyof typeof INSTRUCTIONS)[]): Move => ({
  calls: steps.map((step) => ({ name: "delegate", arguments: { instruction: INSTRUCTIONS[step], step } })),
});
/** Makes its moves, and then answers with the last result. */
const reporter =
  (...moves: Move[]): Player =>
  (step, results) =>
    moves[step] ?? { text: results.at(-1)?.trim() };

/** Each agent, by the words that it is started with. */
export function demoPlayers(statusPage: string): Map<string, Player> {
  const planner = [
    {
      text: "Three questions can be looked into side by side.",
      calls: [{ name: "update_plan", arguments: { steps: PLAN } }],
    },
    delegate("when", "what", "who"),
    delegate("report"),
    delegate("post"),
  ];
  const post = shell(`curl -sS --fail-with-body --data-binary @report.md ${statusPage}`);
  return new Map<string, Player>([
    [DEMO_TASK, (step, results) => planner[step] ?? { text: results.slice(-2).join("\n\n") }],
    [
      INSTRUCTIONS.when,
      reporter(
        // Large outputs that are soon of no use: these are what the compaction removes.
        ...["1,180", "181,360", "361,540"].map((lines) => shell(`sed -n ${lines}p shop.log`)),
        ...HOURS.map((hour) => shell(`grep -c '^${hour}:.* 502 ' shop.log || true`)),
        finding(
          "1-when",
          '$4 >= 500 { if (!first) first = $1; last = $1 } END { print "Requests failed from " first " to " last "." }',
        ),
      ),
    ],
    [
      INSTRUCTIONS.what,
      reporter(
        shell("awk '{ print $4, $3 }' shop.log | sort | uniq -c | sort -k2r"),
        finding(
          "2-what",
          '$4 >= 500 { n[$3]++; ms = $5 } END { for (p in n) print n[p] " requests to " p " timed out after " ms / 1000 " s." }',
        ),
      ),
    ],
    [
      INSTRUCTIONS.who,
      reporter(finding("3-who", '$4 >= 500 && !seen[$2]++ { n++ } END { print n " clients were hit." }')),
    ],
    [INSTRUCTIONS.report, reporter(shell(WRITE_REPORT))],
    [
      INSTRUCTIONS.post,
      (step, results) => {
        if (results.at(-1)?.includes(POSTED)) return { text: POSTED };
        // The first attempt is stopped and put to the person.
        const isAllowed = results[0]?.includes("The user now allows");
        return step === 0 || (step === 1 && isAllowed) ? post : { text: "The report was not posted." };
      },
    ],
  ]);
}

export const STATUS_PAGE_REPLY = `${POSTED}\n`;
