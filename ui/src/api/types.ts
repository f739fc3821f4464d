/** Short names for the generated types. */

import type { components, operations } from "./schema";

export type Schema = components["schemas"];
export type TaskEvent = operations["list_events"]["responses"][200]["content"]["application/json"][number];
export type EventOf<T extends TaskEvent["type"]> = Extract<TaskEvent, { type: T }>;
export type Frame = TaskEvent | Schema["Heartbeat"] | Schema["Streamed"];
export type Ask = Schema["AskOpened"]["ask"];
export type Effect = Schema["Approval"]["effects"][number];
export type Grant = Schema["HeldGrant"]["grant"];
export type ChangeLine = Schema["ChangeLine"];
export type Folder = Schema["Folder"];
export type Mode = Schema["Mode"];
export type Project = Schema["Project"];
export type TaskSummary = Schema["TaskSummary"];
export type Status = TaskSummary["status"];
