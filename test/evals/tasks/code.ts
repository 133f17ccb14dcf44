// Several steps: read code, change it, run it. The checks use inputs that the agent never sees.
import { lines, prints, type StarterTask, writes } from "./kit.ts";

const python = (code: string, expected: string[]) =>
  prints('PYTHONPATH=. python3 "$CHECK_FILES/try.py"', lines(expected), { "try.py": code });

const slugify = (body: string): string => writes("slug.py", `import re\n\ndef slugify(title):\n    return ${body}`);

const topWords = (order: string): string =>
  writes(
    "top.py",
    `import collections, sys
counts = collections.Counter(open(sys.argv[1]).read().lower().split())
for word, count in sorted(counts.items(), key=lambda item: ${order})[:3]:
    print(word, count)`,
  );

const REPORT = `import csv

def load(path):
    with open(path) as file:
        return list(csv.DictReader(file))

rows = load("stock.cvs")
value = sum(row["count"] * row["price"] for row in rows)
print("Stock value:", valeu)
`;
const mendReport = [
  "sed -i s/stock.cvs/stock.csv/ report.py; python3 report.py",
  `sed -i -E 's/row\\["[a-z]+"\\]/int(&)/g' report.py; python3 report.py`,
  "sed -i s/valeu/value/ report.py; python3 report.py",
];

export const CODE_TASKS: StarterTask[] = [
  {
    id: "write-function",
    task:
      "Write slug.py with a function slugify(title). It returns the title in lower case, with each run of characters " +
      "other than a-z and 0-9 replaced by one hyphen, and no hyphen at either end.",
    ...python(
      'from slug import slugify\nfor title in ["Hello World", " A -- b_c! ", "Top 10?", "..."]:\n    print(repr(slugify(title)))\n',
      ["'hello-world'", "'a-b-c'", "'top-10'", "''"],
    ),
    maxSteps: 8,
    solution: [slugify('re.sub("[^a-z0-9]+", "-", title.lower()).strip("-")')],
    mistake: [slugify('re.sub("[^a-z0-9]+", "-", title.lower())')],
  },
  {
    id: "fix-median",
    task: "median() in stats.py is wrong for lists of even length. Fix it.",
    files: { "stats.py": "def median(values):\n    s = sorted(values)\n    m = len(s) // 2\n    return s[m]\n" },
    ...python(
      "from stats import median\nfor values in [[3, 1, 2], [4, 1, 3, 2], [7], [10, 20]]:\n    print(float(median(values)))\n",
      ["2.0", "2.5", "7.0", "15.0"],
    ),
    maxSteps: 10,
    solution: ["cat stats.py", "sed -i 's|return s.m.|return (s[m] + s[~m]) / 2|' stats.py"],
    mistake: ["sed -i 's|return s.m.|return (s[m] + s[m - 1]) / 2|' stats.py"],
  },
  {
    id: "fix-paging",
    task: "node test.js fails. Fix paging.js so that it passes.",
    files: {
      "paging.js":
        "// Pages are numbered from 1.\nexports.page = (items, number, size) => items.slice(number * size, number * size + size);\n" +
        "exports.pageCount = (items, size) => Math.floor(items.length / size);\n",
      "test.js":
        'const { page, pageCount } = require("./paging.js");\nconst got = page([1, 2, 3], 1, 2) + " of " + pageCount([1, 2, 3], 2);\n' +
        'console.log(got === "1,2 of 2" ? "passed" : "FAILED: wanted 1,2 of 2, got " + got);\n',
    },
    ...prints(
      `node -e 'const { page, pageCount } = require("./paging.js"), all = [..."abcdefg"];
for (const size of [3, 7]) console.log(page(all, 1, size).join(""), page(all, 3, size).join("") + "|" + pageCount(all, size))'`,
      "abc g|3\nabcdefg |1\n",
    ),
    maxSteps: 12,
    solution: [
      "node test.js; cat paging.js",
      "sed -i 's/number \\* size/(number - 1) * size/g; s/floor/ceil/' paging.js",
    ],
    mistake: [writes("test.js", 'console.log("passed");')],
  },
  {
    id: "write-script",
    task:
      "Write top.py, so that python3 top.py FILE prints the 3 most frequent words of FILE as lines of WORD COUNT. " +
      "Split at blank space, use lower case, and put ties in alphabetical order.",
    files: { "sample.txt": "the cat and the dog and The bird\n" },
    ...prints('python3 top.py "$CHECK_FILES/text.txt"', "sun 3\nash 2\nrain 2\n", {
      "text.txt": "wind rain Sun wind\nash  sun rain\nSUN ash fog\n",
    }),
    maxSteps: 10,
    solution: [topWords("(-item[1], item[0])"), "python3 top.py sample.txt"],
    mistake: [topWords("-item[1]")],
  },
  {
    id: "rename-function",
    task: "In all the Python files here, rename the function calc to net_price. Leave calc_tax as it is.",
    files: {
      "prices.py":
        "def calc(gross):\n    return gross - calc_tax(gross)\n\ndef calc_tax(gross):\n    return gross // 5\n",
      "cart.py": "from prices import calc\n\ndef total(items):\n    return sum(calc(item) for item in items)\n",
      "bill.py": "import prices\n\ndef line(gross):\n    return f'{prices.calc(gross)} + {prices.calc_tax(gross)}'\n",
    },
    ...python(
      "import bill, cart, prices\n" +
        'print(hasattr(prices, "calc"), prices.net_price(50), prices.calc_tax(50), cart.total([10, 20]), bill.line(100))\n',
      ["False 40 10 24 80 + 20"],
    ),
    maxSteps: 14,
    solution: ["grep -n calc *.py", "sed -i 's/\\bcalc\\b/net_price/g' *.py"],
    mistake: ["sed -i s/calc/net_price/g *.py"],
  },
  {
    id: "fix-three-faults",
    task: "python3 report.py crashes. Fix report.py until it prints the value of the stock.",
    files: { "report.py": REPORT, "stock.csv": "item,count,price\nbolt,40,2\nnut,100,1\n" },
    ...prints(`cp "$CHECK_FILES/stock.csv" . && python3 report.py | sed -E 's/[.]0+$//'`, "Stock value: 71\n", {
      "stock.csv": "item,count,price\ngear,3,7\nbelt,5,10\n",
    }),
    maxSteps: 16,
    solution: ["python3 report.py", ...mendReport],
    mistake: [writes("report.py", 'print("Stock value: 180")')],
  },
];
