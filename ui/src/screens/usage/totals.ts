import type { Schema } from "@/api/types";
import { dollars, locale } from "@/i18n/format";

import { t } from "./strings";

export type Total = Schema["UsageTotal"];

const DAY_MS = 86_400_000;

export function sum(totals: Total[], key = ""): Total {
  const of = (name: Exclude<keyof Total, "key">) => totals.reduce((all, total) => all + (total[name] ?? 0), 0);
  const unpriced = of("unpriced");
  return {
    key,
    requests: of("requests"),
    input_tokens: of("input_tokens"),
    cached_tokens: of("cached_tokens"),
    output_tokens: of("output_tokens"),
    cost: unpriced && !of("cost") ? null : of("cost"),
    unpriced,
  };
}

/** A price that is not known is never written as zero. */
export const money = ({ cost, unpriced }: Total) =>
  cost === null ? t.unknown : unpriced ? t.partly(dollars(cost)) : dollars(cost);

export const tokens = (total: Total) => total.input_tokens + total.output_tokens;

export const cacheShare = (total: Total) =>
  (total.cached_tokens / (total.input_tokens || 1)).toLocaleString(locale(), { style: "percent" });

export const shortDay = (day: string) =>
  new Date(day).toLocaleDateString(locale(), { month: "short", day: "numeric", timeZone: "UTC" });

/** With the days on which nothing was used. */
export function everyDay({ days, since, today }: Pick<Schema["UsageReport"], "days" | "since" | "today">) {
  return Array.from({ length: (Date.parse(today) - Date.parse(since)) / DAY_MS + 1 }, (_, index) => {
    const day = new Date(Date.parse(since) + index * DAY_MS).toISOString().slice(0, 10);
    return days.find(({ key }) => key === day) ?? sum([], day);
  });
}

/** The next round number from `most` up, whose half is round too. */
export function roundedUp(most: number) {
  const power = 10 ** Math.floor(Math.log10(most || 1));
  return [1, 2, 4, 6, 8, 10].find((step) => step * power >= most)! * power;
}
