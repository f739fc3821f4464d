import { expect, test } from "vitest";

import type { Schema } from "@/api/types";

import { layOut, letters } from "./sheetLayout";

const lines = (...numbers: number[]) => numbers.map((number) => ({ number, size: 10, frozen: false }));
const cell = (row: number, column: number, text: string) => ({ row, column, text }) as Schema["SheetCell"];

test("columns are lettered as in Excel", () => {
  expect([1, 26, 27, 52, 703].map(letters)).toEqual(["A", "Z", "AA", "AZ", "AAA"]);
});

test("a merge spans only the lines that are shown, and keeps its text when its corner is hidden", () => {
  const view = { rows: lines(1, 3), columns: lines(2, 3, 4), cells: [cell(1, 1, "Title")] };
  const [first, second] = layOut({ ...view, merges: [{ top: 1, left: 1, bottom: 3, right: 3 }] });
  expect(first![0]).toMatchObject({ cell: { text: "Title" }, rowSpan: 2, colSpan: 2 });
  expect(second!.map((slot) => slot.column)).toEqual([4]);
});

test("text runs over empty cells, and stops at a filled one", () => {
  const cells = [cell(1, 1, "Long"), cell(1, 3, "Long"), cell(1, 4, "Next")];
  const [row] = layOut({ rows: lines(1), columns: lines(1, 2, 3, 4), cells, merges: [] });
  expect([row![0]!.reach, row![2]!.reach]).toEqual([20, 0]);
});
