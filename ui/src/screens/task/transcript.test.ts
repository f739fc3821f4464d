import { expect, test } from "vitest";

import type { TaskEvent } from "@/api/types";

import { Transcript } from "./transcript";

const request = (cost: number | null, tokens = 0) =>
  ({
    type: "side_request_made",
    usage: { input_tokens: tokens, cached_tokens: 0, output_tokens: 0, cost },
  }) as TaskEvent;

test("a request that was never answered does not make an unknown cost known", () => {
  expect(new Transcript([request(0), request(null, 10)]).usage).toMatchObject({ cost: 0, unpriced: true });
  expect(new Transcript([request(0), request(0.5, 10)]).usage).toMatchObject({ cost: 0.5, unpriced: false });
});

test("what a child spends counts for its lead", () => {
  const delegated = { type: "delegated", task: "lead", team: { assignments: [{ task: "child" }] } } as TaskEvent;
  const { usage, team } = new Transcript([request(1, 10), delegated, { ...request(2, 5), task: "child" }]);
  expect(usage).toMatchObject({ input: 15, cost: 3 });
  expect(team.get("child")?.transcript?.usage).toMatchObject({ input: 5, cost: 2 });
});
