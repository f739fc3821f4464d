import "./tasks.css";

import { Archive, ListTodo } from "lucide-react";
import { Link } from "wouter";

import { useTaskPages } from "@/api/queries";
import type { Status } from "@/api/types";
import { Empty, Loaded, MorePages } from "@/design/States";
import { baseName, moment } from "@/i18n/format";
import { statuses } from "@/i18n/words";
import { t as automations } from "@/screens/automations/strings";

import { t } from "./strings";
import { TaskMenu } from "./TaskMenu";

const TONES = { running: "good", waiting: "attention", failed: "bad", done: "", stopped: "" };

/** A task that is waiting has a reason only while it sleeps. */
export const isAsleep = ({ status, reason = "" }: { status: Status; reason?: string }) =>
  status === "waiting" && reason !== "";

export function StatusTag({ status, reason }: { status: Status; reason?: string }) {
  if (isAsleep({ status, reason }))
    return (
      <span className="tag" title={reason}>
        {automations.asleep}
      </span>
    );
  return (
    <span className={`tag ${TONES[status]}`}>
      {(status === "running" || status === "waiting") && <span className={`dot ${status}`} />}
      {statuses[status]}
    </span>
  );
}

export function TaskList(filter: { archived?: boolean; project?: string }) {
  const query = useTaskPages(filter);
  return (
    <Loaded query={query}>
      {(tasks) =>
        tasks.length === 0 ? (
          <Empty icon={filter.archived ? Archive : ListTodo} title={filter.archived ? t.noneArchived : t.none} />
        ) : (
          <>
            <ul className="card rows task-list">
              {tasks.map((task) => (
                <li key={task.id}>
                  <Link className="grow" href={`/tasks/${task.id}`}>
                    <span className="block clip">{task.title}</span>
                    <span className="faint block clip">
                      {moment(task.updated)} · {baseName(task.setup.folders[0]?.path ?? "")}
                    </span>
                  </Link>
                  <StatusTag status={task.status} reason={task.reason} />
                  <TaskMenu task={task} />
                </li>
              ))}
            </ul>
            <MorePages query={query} />
          </>
        )
      }
    </Loaded>
  );
}
