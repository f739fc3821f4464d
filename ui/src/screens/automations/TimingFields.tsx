import { SelectField, TextField } from "@/design/Fields";
import { locale } from "@/i18n/format";

import { repeats, t } from "./strings";
import type { Timing } from "./timing";

// 2024 began on a Monday.
const weekdays = () =>
  [1, 2, 3, 4, 5, 6, 7].map(
    (day) => [`${day % 7}`, new Date(2024, 0, day).toLocaleDateString(locale(), { weekday: "long" })] as const,
  );
const days = () => [
  ...Array.from({ length: 31 }, (_, n) => [`${n + 1}`, `${n + 1}`] as const),
  ["L", t.lastDay] as const,
];

export function TimingFields({ value, onChange }: { value: Timing; onChange: (timing: Timing) => void }) {
  const field = (name: keyof Timing) => ({
    value: value[name],
    onChange: (text: string) => onChange({ ...value, [name]: text }),
  });
  return (
    <>
      <SelectField label={t.repeat} options={Object.entries(repeats)} {...field("repeat")} />
      {value.repeat === "weekly" && <SelectField label={t.weekday} options={weekdays()} {...field("weekday")} />}
      {value.repeat === "monthly" && <SelectField label={t.dayOfMonth} options={days()} {...field("day")} />}
      {value.repeat === "once" ? (
        <TextField label={t.date} type="datetime-local" required {...field("date")} />
      ) : value.repeat === "rule" ? (
        <TextField label={t.rule} required {...field("rule")} />
      ) : (
        <TextField label={t.time} type="time" required {...field("time")} />
      )}
    </>
  );
}
