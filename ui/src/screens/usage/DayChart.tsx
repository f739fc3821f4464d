import { useState } from "react";

import { Segments } from "@/design/Fields";
import { compact, dollars } from "@/i18n/format";

import { t } from "./strings";
import { money, roundedUp, shortDay, tokens, type Total } from "./totals";

/** A column for each day. The same figures are in a table below it, for those who cannot see or point. */
export function DayChart({ days }: { days: Total[] }) {
  const [measure, setMeasure] = useState<"cost" | "tokens">(days.some(({ cost }) => cost) ? "cost" : "tokens");
  const [pointed, setPointed] = useState<Total>();
  const isMoney = measure === "cost";
  const amount = (day: Total) => (isMoney ? (day.cost ?? 0) : tokens(day));
  const top = roundedUp(Math.max(...days.map(amount)));
  const share = (part: number, whole: number) => `${(100 * part) / (whole || 1)}%`;
  return (
    <div className="day-chart">
      <div className="row wrap">
        <Segments
          label={t.measure}
          options={{ cost: t.cost, tokens: t.tokens }}
          value={measure}
          onChange={setMeasure}
        />
        <span className="grow" />
        {pointed ? (
          <span className="faint">
            {shortDay(pointed.key)} · {money(pointed)} · {compact(tokens(pointed))} {t.tokens.toLowerCase()}
          </span>
        ) : isMoney ? (
          days.some(({ unpriced }) => unpriced) && <span className="faint legend unknown">{t.unknown}</span>
        ) : (
          <span className="faint legend">{t.cached}</span>
        )}
      </div>
      <div className="plot" role="img" aria-label={t.byDay} onPointerLeave={() => setPointed(undefined)}>
        <div className="scale">
          {[top, top / 2, 0].map((mark) => (
            <span key={mark}>{isMoney ? dollars(mark) : compact(mark)}</span>
          ))}
        </div>
        <div className="columns">
          {days.map((day) => (
            <div key={day.key} onPointerEnter={() => setPointed(day)}>
              {isMoney && day.unpriced > 0 && <span className="unknown" />}
              {amount(day) > 0 && (
                <div style={{ height: share(amount(day), top) }}>
                  {!isMoney && <div style={{ height: share(day.cached_tokens, tokens(day)) }} />}
                </div>
              )}
            </div>
          ))}
        </div>
        <div className="dates">
          {[0, days.length >> 1, days.length - 1].map((index) => (
            <span key={index}>{shortDay(days[index]!.key)}</span>
          ))}
        </div>
      </div>
    </div>
  );
}
