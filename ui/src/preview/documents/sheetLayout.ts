/** Where each cell of a page goes, once merges, hidden lines and the page's edges are allowed for. */

import type { Schema } from "@/api/types";

type View = Pick<Schema["SheetView"], "rows" | "columns" | "cells" | "merges">;

export interface Slot {
  row: number;
  column: number;
  cell?: Schema["SheetCell"];
  rowSpan: number;
  colSpan: number;
  /** How far its text may run, over the empty cells that follow it. */
  reach: number;
}

export const USUAL_WIDTH = 64;

export const letters = (column: number): string =>
  column ? letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";

export const addressOf = (row: number, column: number) => `${letters(column)}${row}`;

export function layOut({ rows, columns, cells, merges }: View): Slot[][] {
  const key = (row: number, column: number) => row * 2 ** 15 + column;
  const byPlace = new Map(cells.map((cell) => [key(cell.row, cell.column), cell]));
  const merged = new Map<number, Slot | null>();
  for (const { top, left, bottom, right } of merges) {
    const down = rows.filter(({ number }) => top <= number && number <= bottom);
    const across = columns.filter(({ number }) => left <= number && number <= right);
    if (!down[0] || !across[0]) continue;
    for (const row of down) for (const column of across) merged.set(key(row.number, column.number), null);
    const [row, column, cell] = [down[0].number, across[0].number, byPlace.get(key(top, left))];
    merged.set(key(row, column), { row, column, cell, rowSpan: down.length, colSpan: across.length, reach: 0 });
  }
  return rows.map(({ number: row }) => {
    const slots: Slot[] = [];
    let free = 0;
    for (const { number: column, size } of [...columns].reverse()) {
      const merge = merged.get(key(row, column));
      const cell = byPlace.get(key(row, column));
      const reach = free + (size ?? USUAL_WIDTH);
      if (merge !== null) slots.push(merge ?? { row, column, cell, rowSpan: 1, colSpan: 1, reach: free && reach });
      free = merge !== undefined || cell?.text || cell?.pending ? 0 : reach;
    }
    return slots.reverse();
  });
}
