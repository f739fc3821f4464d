/** Beside the conversation: progress, deliverables, changes, folders and usage. */

import { Circle, CircleCheck, CircleDot, Redo2, Undo2 } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { Link } from "wouter";

import { api, ofTask, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Folder, Schema, TaskSummary } from "@/api/types";
import { Changes } from "@/changes/Changes";
import { summarise } from "@/changes/summary";
import { Button, classes } from "@/design/Button";
import { Dialog } from "@/design/Dialog";
import { FileIcon } from "@/design/FileIcon";
import { Fold } from "@/design/Fold";
import { Files } from "@/design/Markdown";
import { FolderList } from "@/folders/FolderList";
import { compact, dollars, sentence } from "@/i18n/format";
import { words } from "@/i18n/words";

import { t, todoStates } from "./strings";
import { Role } from "./Team";
import type { CallStep, Transcript } from "./transcript";

const TODO_ICONS = { pending: Circle, in_progress: CircleDot, done: CircleCheck };
const PAGE = 12;

export function Details({
  task,
  transcript,
  onFolders,
}: {
  task: TaskSummary;
  transcript: Transcript;
  onFolders: (folders: Folder[]) => void;
}) {
  const files = use(Files);
  const { todos, artifacts, usage, hosts } = transcript;
  const done = todos.filter((todo) => todo.status === "done").length;
  return (
    <aside className="details" aria-label={t.details}>
      <Part title={t.progress} count={todos.length ? `${done}/${todos.length}` : ""}>
        {todos.length === 0 && <p className="faint">{t.noSteps}</p>}
        <ul>
          {todos.map(({ content, status }, index) => {
            const Icon = TODO_ICONS[status];
            return (
              <li key={index} className={`todo ${status}`}>
                <Icon role="img" aria-label={todoStates[status]} />
                {content}
              </li>
            );
          })}
        </ul>
      </Part>
      <Part title={t.artifacts} count={artifacts.size || ""}>
        {artifacts.size === 0 && <p className="faint">{t.noArtifacts}</p>}
        {[...artifacts.values()].map(({ path, title }) => (
          <button key={path} type="button" className="line row" onClick={() => files?.show(path)}>
            <FileIcon name={path} />
            <span className="clip">{sentence(title)}</span>
          </button>
        ))}
      </Part>
      <Part title={t.changes} count={transcript.changes.length || ""}>
        <ChangeList task={task.id} changes={transcript.changes} working={transcript.status === "running"} />
      </Part>
      <Part title={t.folders}>
        <FolderList folders={task.setup.folders} onChange={task.lead ? undefined : onFolders} />
      </Part>
      <footer className="faint">
        {hosts.size > 0 && <p>{t.sentTo([...hosts].join(", "))}</p>}
        <div className="row">
          <Link
            className="grow"
            href={`/usage?task=${task.id}`}
            title={t.tokenDetail(compact(usage.input), compact(usage.cached), compact(usage.output))}
          >
            {[t.tokens(compact(usage.input + usage.output)), spent(usage)].filter(Boolean).join(" · ")}
          </Link>
          <Link href={`/activity?task=${task.id}`}>{t.activity}</Link>
        </div>
      </footer>
    </aside>
  );
}

function spent({ cost, unpriced }: Transcript["usage"]) {
  if (!unpriced) return cost ? dollars(cost) : "";
  return cost ? t.atLeast(dollars(cost)) : t.costUnknown;
}

function Part({ title, count, children }: { title: string; count?: string | number; children: ReactNode }) {
  return (
    <Fold
      startOpen
      summary={
        <>
          <h2>{title}</h2>
          <span className="faint grow">{count}</span>
        </>
      }
    >
      {children}
    </Fold>
  );
}

function ChangeList({ task, changes, working }: { task: string; changes: CallStep[]; working: boolean }) {
  const [shown, setShown] = useState(PAGE);
  const [opened, setOpened] = useState<string>();
  const undo = useAction((body: Schema["UndoRequest"]) =>
    ok(api.POST("/v1/tasks/{task}/undo", { ...ofTask(task), body })),
  );
  if (!changes.length) return <p className="faint">{t.noChanges}</p>;

  const blocked = { disabled: working || undo.isPending };
  const previewOf = (step: CallStep) => step.finished!.preview!;
  const toggle = ({ call, undone = false }: CallStep, look?: "quiet") => (
    <Button
      small
      look={look}
      icon={undone ? Redo2 : Undo2}
      {...blocked}
      onClick={() => undo.mutate({ call: call.id, redo: undone })}
    >
      {undone ? t.redo : t.undo}
    </Button>
  );
  const step = changes.find(({ call }) => call.id === opened);
  return (
    <>
      <ul>
        {changes
          .slice(-shown)
          .reverse()
          .map((change) => (
            <li key={change.call.id} className="row change">
              <button
                type="button"
                className={classes("line grow", change.undone && "undone")}
                onClick={() => setOpened(change.call.id)}
              >
                {summarise(previewOf(change).changes, "did")}
                {change.by && (
                  <span className="faint block">
                    <Role member={change.by} />
                  </span>
                )}
              </button>
              {toggle(change, "quiet")}
            </li>
          ))}
      </ul>
      {working && <p className="faint">{t.undoWhenIdle}</p>}
      <div className="row">
        {changes.filter(({ undone }) => !undone).length > 1 && (
          <Button small icon={Undo2} {...blocked} onClick={() => undo.mutate({})}>
            {t.undoAll}
          </Button>
        )}
        {changes.length > shown && (
          <Button small look="quiet" onClick={() => setShown(shown + 5 * PAGE)}>
            {words.showMore}
          </Button>
        )}
      </div>
      {step && (
        <Dialog wide title={summarise(previewOf(step).changes, "did")} onClose={() => setOpened(undefined)}>
          <Changes
            lines={previewOf(step).changes}
            notes={previewOf(step).notes}
            madeFrom={step.answer?.arguments ?? step.call.arguments}
          />
          <div className="actions">{toggle(step)}</div>
        </Dialog>
      )}
    </>
  );
}
