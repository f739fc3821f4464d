/** Refreshes lists when the log shows that they have changed, whichever process changed them. */

import { feed } from "./feed";
import { refresh, renew } from "./queries";
import type { TaskEvent } from "./types";

const MOVED = ["tasks", "inbox", "activity", "grants", "automations"];
const STALE: Partial<Record<TaskEvent["type"], string[]>> = {
  task_created: ["tasks", "projects"],
  labelled: ["tasks"],
  setup_changed: MOVED,
  user_wrote: MOVED,
  ask_opened: MOVED,
  ask_answered: MOVED,
  stop_requested: MOVED,
  resumed: MOVED,
  team_paused: MOVED,
  team_woken: MOVED,
  fell_asleep: MOVED,
  woken: MOVED,
  notice: ["automations"],
  turn_ended: [...MOVED, "usage"],
  grant_added: MOVED,
  grant_revoked: MOVED,
  call_finished: ["activity"],
  undo_finished: ["activity", "file"],
};
const GATHER_MS = 80;

export function keepFresh() {
  const due = new Set<string>();
  const flush = () => {
    void refresh(...due);
    due.clear();
  };
  const stops = [
    feed.listen((event) => {
      const keys = [...(STALE[event.type] ?? []), ...(event.type === "call_finished" && event.preview ? ["file"] : [])];
      if (keys.length && !due.size) setTimeout(flush, GATHER_MS);
      keys.forEach((key) => due.add(key));
    }),
    feed.connected.watch(() => feed.connected.get() && void renew()),
  ];
  return () => stops.forEach((stop) => stop());
}
