import { QueryObserver } from "@tanstack/react-query";
import { expect, test } from "vitest";

import { queries, refresh } from "./queries";

test("a change during the first fetch is not missed", async () => {
  const answers = ["running", "done"];
  const observer = new QueryObserver(queries, { queryKey: ["tasks"], queryFn: () => Promise.resolve(answers.shift()) });
  const stop = observer.subscribe(() => undefined);
  await refresh("tasks");
  expect(observer.getCurrentResult().data).toBe("done");
  stop();
});
