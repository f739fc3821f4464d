import { useEffect, useState } from "react";

import { api, ok } from "@/api/client";
import { feed } from "@/api/feed";
import type { TaskEvent } from "@/api/types";

/** The log of a task and its children, kept up to date. It listens before it fetches, so that nothing falls between. */
export function useEvents(task: string) {
  const [data, setData] = useState<TaskEvent[]>();
  const [error, setError] = useState<Error | null>(null);
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const mounted = new AbortController();
    const team = new Set([task]);
    const log: TaskEvent[] = [];
    let early: TaskEvent[] | undefined = [];
    const take = (events: TaskEvent[]) => {
      const had = log.length;
      for (const event of events) {
        if (event.type === "task_created" && event.lead?.task === task) team.add(event.task);
        if (team.has(event.task) && event.seq > (log.at(-1)?.seq ?? 0)) log.push(event);
      }
      if (log.length > had) setData([...log]);
    };
    const stop = feed.listen((event) => (early ? early.push(event) : take([event])));
    ok(
      api.GET("/v1/tasks/{task}/events", {
        params: { path: { task }, query: { brief: true, team: true } },
        signal: mounted.signal,
      }),
    ).then(
      (events) => {
        take([...(events as TaskEvent[]), ...early!]); // The client types a tuple as an array.
        early = undefined;
      },
      (refusal: Error) => {
        stop();
        if (!mounted.signal.aborted) setError(refusal);
      },
    );
    return () => {
      stop();
      mounted.abort();
    };
  }, [task, attempt]);

  const refetch = () => {
    setError(null);
    setAttempt(attempt + 1);
  };
  return { data, error, refetch };
}
