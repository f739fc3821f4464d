import { type ReactNode, useState } from "react";

import { Button } from "@/design/Button";
import { compact } from "@/i18n/format";
import { words } from "@/i18n/words";

import { t } from "./strings";
import { cacheShare, money, type Total } from "./totals";

const PAGE = 10;

interface BreakdownProps {
  title: string;
  totals: Total[];
  name: (key: string, index: number) => ReactNode;
}

export function Breakdown({ title, totals, name }: BreakdownProps) {
  const [shown, setShown] = useState(PAGE);
  return (
    <div className="card breakdown" role="region" aria-label={title} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {[title, t.cost, t.requests, t.input, t.cached, t.output].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {totals.slice(0, shown).map((total, index) => (
            <tr key={total.key}>
              <th scope="row">{name(total.key, index)}</th>
              <td>{money(total)}</td>
              <td>{compact(total.requests)}</td>
              <td>{compact(total.input_tokens)}</td>
              <td>{cacheShare(total)}</td>
              <td>{compact(total.output_tokens)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {totals.length > shown && (
        <Button small look="quiet" onClick={() => setShown(shown + 10 * PAGE)}>
          {words.showMore}
        </Button>
      )}
    </div>
  );
}
