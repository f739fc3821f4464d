import { type CSSProperties, memo } from "react";

import type { Schema } from "@/api/types";
import { classes } from "@/design/Button";

import type { ViewerProps } from "../viewers";
import { Drawn } from "./Pages";
import { layOut, letters, type Slot, USUAL_WIDTH } from "./sheetLayout";
import { pictureUrl } from "./view";

type View = Schema["SheetView"];

const HEAD_HEIGHT = 22;
const USUAL_HEIGHT = 21;

export const SheetGrid = memo(function SheetGrid({ file, view }: { file: ViewerProps; view: View }) {
  const { rows, columns } = view;
  const gutter = 16 + 8 * Math.max(String(view.total_rows).length, 2);
  const width = columns.reduce((sum, { size }) => sum + (size ?? USUAL_WIDTH), gutter);
  const above = (index: number) =>
    rows.slice(0, index).reduce((sum, { size }) => sum + (size ?? USUAL_HEIGHT), HEAD_HEIGHT);
  return (
    <table className={classes(view.gridlines && "gridlines")} style={{ width }}>
      <thead>
        <tr style={{ height: HEAD_HEIGHT }}>
          <th style={{ width: gutter }} aria-hidden />
          {columns.map(({ number, size }) => (
            <th key={number} scope="col" style={{ width: size ?? USUAL_WIDTH }}>
              {letters(number)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {layOut(view).map((slots, index) => {
          const { number, size, frozen } = rows[index]!;
          return (
            <tr
              key={number}
              className={classes(frozen && "frozen")}
              style={{ height: size ?? USUAL_HEIGHT, top: frozen ? above(index) : undefined }}
            >
              <th scope="row">{number}</th>
              {slots.map((slot) => drawCell(file, view, slot))}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
});

function drawCell(file: ViewerProps, view: View, { row, column, cell, rowSpan, colSpan, reach }: Slot) {
  const look: CSSProperties = (cell && view.looks[cell.look]) ?? {};
  const runsOn = reach > 0 && !cell?.numeric && !look.whiteSpace && (look.textAlign ?? "left") === "left";
  const figures = view.figures.filter((figure) => figure.row === row && figure.column === column);
  return (
    <td
      key={column}
      data-row={row}
      data-column={column}
      rowSpan={rowSpan}
      colSpan={colSpan}
      className={classes(cell?.numeric && "numeric", cell?.pending && "pending", cell?.note && "noted")}
      style={look}
      title={cell?.note ?? undefined}
    >
      {(cell?.text || cell?.pending) && (
        <div style={runsOn ? { position: "relative", width: "max-content", maxWidth: reach - 6 } : undefined}>
          {cell.pending ? cell.formula : cell.text}
        </div>
      )}
      {figures.map(({ part, title, width, height }, index) => (
        <div key={index} className="figure" style={{ width, height }}>
          <Drawn src={pictureUrl(file, { part })} alt={title} />
        </div>
      ))}
    </td>
  );
}
