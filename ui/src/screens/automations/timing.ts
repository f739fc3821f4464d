/** The schedules that the form has fields for, to and from their text. Any other is edited as a rule. */

export interface Timing {
  repeat: "daily" | "weekdays" | "weekly" | "monthly" | "once" | "rule";
  time: string;
  weekday: string;
  day: string;
  date: string;
  rule: string;
}

const BLANK: Timing = { repeat: "rule", time: "09:00", weekday: "1", day: "1", date: "", rule: "" };

export function timingOf(rule: string): Timing {
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d$/.test(rule)) return { ...BLANK, rule, repeat: "once", date: rule };
  const [, minute, hour, day, weekday] = /^(\d\d?) (\d\d?) (\*|L|[1-9]\d?) \* (\*|1-5|[0-6])$/.exec(rule) ?? [];
  if (!minute || !hour || !day || !weekday || (day !== "*" && weekday !== "*")) return { ...BLANK, rule };
  const timed = { ...BLANK, rule, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
  if (day !== "*") return { ...timed, repeat: "monthly", day };
  if (weekday === "*") return { ...timed, repeat: "daily" };
  return weekday === "1-5" ? { ...timed, repeat: "weekdays" } : { ...timed, repeat: "weekly", weekday };
}

export function ruleOf({ repeat, time, weekday, day, date, rule }: Timing): string {
  const at = time.split(":").map(Number).reverse().join(" ");
  const daily = `${at} * * *`;
  const monthly = `${at} ${day} * *`;
  return { daily, weekdays: `${at} * * 1-5`, weekly: `${at} * * ${weekday}`, monthly, once: date, rule }[repeat];
}
