import { useEffect, useState } from "react";

import { api, ok } from "@/api/client";
import { feed } from "@/api/feed";
import type { TaskEvent } from "@/api/types";

/** A task's log, kept up to date. It listens before it fetches, so that nothing falls between the two. */
export function useEvents(task: string) {
  const [data, setData] = useState<TaskEvent[]>();
  const [error, setError] = useState<Error | null>(null);
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const mounted = new AbortController();
    const heard: TaskEvent[] = [];
    let stored: TaskEvent[] | undefined;
    const show = () => {
      const last = stored?.at(-1)?.seq ?? 0;
      if (stored) setData([...stored, ...heard.filter((event) => event.seq > last)]);
    };
    const stop = feed.listen((event) => {
      if (event.task !== task) return;
      heard.push(event);
      show();
    });
    ok(
      api.GET("/v1/tasks/{task}/events", {
        params: { path: { task }, query: { brief: true } },
        signal: mounted.signal,
      }),
    ).then(
      (events) => {
        stored = events as TaskEvent[]; // The client types a tuple as an array.
        show();
      },
      (refusal: Error) => !mounted.signal.aborted && setError(refusal),
    );
    return () => {
      stop();
      mounted.abort();
    };
  }, [task, attempt]);

  return { data, error, refetch: () => setAttempt(attempt + 1) };
}
