import { expect, test } from "vitest";

import { ruleOf, timingOf } from "./timing";

test.each([
  ["30 8 * * 1-5", "weekdays"],
  ["0 9 * * 0", "weekly"],
  ["5 0 * * *", "daily"],
  ["0 18 L * *", "monthly"],
  ["2030-01-31T09:00", "once"],
  ["0 9 1 * 1", "rule"],
  ["FREQ=HOURLY", "rule"],
])("%s survives the form", (rule, repeat) => {
  expect(timingOf(rule).repeat).toBe(repeat);
  expect(ruleOf(timingOf(rule))).toBe(rule);
});
