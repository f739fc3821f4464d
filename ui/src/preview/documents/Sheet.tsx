/** A page of a sheet. Above it is the chosen cell's formula, and below it the other sheets. */

import { EyeOff } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";

import type { Schema } from "@/api/types";

import type { ViewerProps } from "../viewers";
import { SheetGrid } from "./SheetGrid";
import { addressOf } from "./sheetLayout";
import { Pager } from "./Stage";
import { t } from "./strings";
import type { Place } from "./view";

type View = Schema["SheetView"];

const SPARE = { rows: 40, columns: 12 };
const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function Sheet({ file, view, onMove }: { file: ViewerProps; view: View; onMove: (place: Place) => void }) {
  const { sheet, page, tabs, total_rows, page_rows } = view;
  return (
    <>
      <Cells key={`${sheet} ${page}`} file={file} view={view} />
      <div className="viewer-tools foot" hidden={!tabs.length && total_rows <= page_rows && !view.more_columns}>
        <div className="sheet-tabs grow" role="group" aria-label={t.sheets}>
          {tabs.map(({ name, hidden }, index) => (
            <button key={index} type="button" aria-pressed={index === sheet} onClick={() => onMove({ sheet: index })}>
              {hidden && <EyeOff role="img" aria-label={t.hidden} />}
              {name}
            </button>
          ))}
        </div>
        {view.more_columns && t.moreColumns}
        {total_rows > page_rows && <span className="fixed">{t.rows(total_rows)}</span>}
        <Pager page={page} pages={Math.ceil(total_rows / page_rows)} onPage={(page) => onMove({ sheet, page })} />
      </div>
    </>
  );
}

function Cells({ file, view }: { file: ViewerProps; view: View }) {
  const padded = useMemo(() => withSpareLines(view), [view]);
  const [chosen, setChosen] = useState<HTMLElement>();
  const [row, column] = [Number(chosen?.dataset.row), Number(chosen?.dataset.column)];
  const cell = view.cells.find((each) => each.row === row && each.column === column);

  // The mark is set by hand, so that choosing a cell does not draw thousands of others again.
  const choose = (next: HTMLElement | null) => {
    if (!next) return;
    chosen?.removeAttribute("data-chosen");
    next.setAttribute("data-chosen", "");
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
    setChosen(next);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [down, across] = MOVES[event.key] ?? [];
    if (down === undefined || across === undefined) return;
    event.preventDefault();
    choose(neighbour(event.currentTarget, row, column, down, view.right_to_left ? -across : across));
  };
  return (
    <>
      <div className="viewer-tools formula" aria-live="polite">
        {chosen ? <b className="fixed">{addressOf(row, column)}</b> : t.pickCell}
        {cell && <code>{cell.formula ?? cell.exact ?? cell.text}</code>}
        {cell?.pending && <span className="tag attention">{t.pending}</span>}
        {cell?.note && <span className="cell-note">{cell.note}</span>}
      </div>
      <div
        className="cells"
        role="region"
        aria-label={t.cells}
        tabIndex={0}
        dir={view.right_to_left ? "rtl" : "ltr"}
        onClick={(event) => choose((event.target as Element).closest("td"))}
        onKeyDown={onKeyDown}
      >
        <SheetGrid file={file} view={padded} />
      </div>
    </>
  );
}

function neighbour(grid: Element, row: number, column: number, down: number, across: number) {
  if (!row) return grid.querySelector("td");
  const line = [...grid.querySelectorAll<HTMLElement>(down ? `[data-column="${column}"]` : `[data-row="${row}"]`)];
  return line[line.findIndex((cell) => cell.hasAttribute("data-chosen")) + down + across] ?? null;
}

/** A small sheet is padded with empty lines, so that it fills the pane as it would in Excel. */
function withSpareLines(view: View): View {
  const after = (last: number, count: number) =>
    Array.from({ length: Math.max(count, 0) }, (_, index) => ({ number: last + index + 1, size: null, frozen: false }));
  const isWhole = view.total_rows <= view.page_rows;
  return {
    ...view,
    rows: [...view.rows, ...after(view.total_rows, isWhole ? SPARE.rows - view.rows.length : 0)],
    columns: [...view.columns, ...after(view.columns.at(-1)?.number ?? 0, SPARE.columns - view.columns.length)],
  };
}
