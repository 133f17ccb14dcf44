// A number as its cell shows it.
import { format, getFormatDateInfo, isDateFormat, isValidFormat } from "numfmt";
import { type GridCell, oneLine } from "../blocks.ts";

const DAYS_FROM_1900_TO_1904 = 1_462;
const DATE = "yyyy-mm-dd";
const ACCOUNTING = ["#,##0;(#,##0)", "#,##0.00;(#,##0.00)"];

/** The formats that a workbook need not spell out. Where the reader's country decides a date's form, it is ISO 8601 here. */
const BUILT_IN: [ids: number[], pattern: string | undefined][] = [
  [[1], "0"],
  [[2], "0.00"],
  [[3], "#,##0"],
  [[4], "#,##0.00"],
  [[5, 6, 37, 38, 41, 42], ACCOUNTING[0]],
  [[7, 8, 39, 40, 43, 44], ACCOUNTING[1]],
  [[9], "0%"],
  [[10], "0.00%"],
  [[11], "0.00E+00"],
  [[12], "# ?/?"],
  [[13], "# ??/??"],
  [[14, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58], DATE],
  [[15], "d-mmm-yy"],
  [[16], "d-mmm"],
  [[17], "mmm-yy"],
  [[18], "h:mm AM/PM"],
  [[19], "h:mm:ss AM/PM"],
  [[20, 32, 34, 55], "h:mm"],
  [[21, 33, 35, 56], "h:mm:ss"],
  [[22], `${DATE} h:mm`],
  [[45], "mm:ss"],
  [[46], "[h]:mm:ss"],
  [[47], "mm:ss.0"],
  [[48], "##0.0E+0"],
];

export const builtInFormat = (id: number): string | undefined => BUILT_IN.find(([ids]) => ids.includes(id))?.[1];

export function shownNumber(stored: string, pattern = "General", countsFrom1904 = false): string {
  const value = Number(stored);
  if (!stored.trim() || !Number.isFinite(value)) return stored;
  // A long id keeps all its digits, which a narrow column would hide behind an exponent.
  const isWhole = /^-?\d+$/.test(stored);
  const plain = isWhole ? stored : String(Number(value.toPrecision(15)));
  if (/^(general|@)$/i.test(pattern) || (isWhole && pattern === "0")) return plain;
  try {
    const isShifted = countsFrom1904 && isDateFormat(pattern) && !/\[[hms]+]/i.test(pattern);
    return format(pattern, value + (isShifted ? DAYS_FROM_1900_TO_1904 : 0), { nbsp: false });
  } catch {
    return plain;
  }
}

/** A date is in ISO 8601 whatever its format, since 01/02/24 is read in three ways. */
export function numberCell(stored: string, pattern = "General", countsFrom1904 = false): GridCell {
  const [value, exact] = [Number(stored), shownNumber(stored)];
  if (/^(general|@)$/i.test(pattern) || !Number.isFinite(value)) return { shown: exact, exact };
  const iso = value >= 0 && isoPatternOf(pattern, value);
  const shown = oneLine(shownNumber(stored, iso || pattern, countsFrom1904));
  if (iso && !shown.startsWith("#")) return { shown, exact: shown };
  const digits = Number(/\d*\.?\d+(?:E[+-]\d+)?/.exec(shown.replaceAll(",", ""))?.[0]);
  const read = (/[-−(]/.test(shown.replace("E-", "")) ? -digits : digits) / (shown.includes("%") ? 100 : 1);
  return { shown, exact, isRounded: Number(read.toPrecision(15)) !== Number(value.toPrecision(15)) };
}

function isoPatternOf(pattern: string, value: number): string | undefined {
  if (!isValidFormat(pattern) || !isDateFormat(pattern)) return undefined;
  const { year, month, day } = getFormatDateInfo(pattern);
  const milliseconds = Math.round(value * 86_400_000) % 86_400_000;
  const seconds = milliseconds % 1_000 !== 0 && /s\.0/i.test(pattern) ? "ss.000" : "ss";
  if (/\[[hms]+]/i.test(pattern)) return `[h]:mm:${seconds}`;
  if (!(year || month || day) && value < 1) return `hh:mm:${seconds}`;
  return milliseconds === 0 ? DATE : `${DATE} hh:mm:${seconds}`;
}
