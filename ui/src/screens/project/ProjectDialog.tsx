import { useState } from "react";
import { useLocation } from "wouter";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Project } from "@/api/types";
import { FormDialog } from "@/design/Dialog";
import { Checkbox, TextField } from "@/design/Fields";
import { FolderList } from "@/folders/FolderList";
import { words } from "@/i18n/words";

import { t } from "./strings";

export function ProjectDialog({
  project,
  granted,
  onClose,
}: {
  project?: Project;
  granted?: boolean;
  onClose: () => void;
}) {
  const [, navigate] = useLocation();
  const { name = "", folders = [], instructions = "", local_only = false } = project ?? {};
  const [body, setBody] = useState({ name, folders, instructions, local_only, allow_changes: false });
  const set = (changes: Partial<typeof body>) => setBody({ ...body, ...changes });
  const save = useAction(
    async () => {
      if (!body.folders.length) throw new Error(t.needsFolder);
      return ok(
        project
          ? api.PUT("/v1/projects/{project}", { params: { path: { project: project.id } }, body })
          : api.POST("/v1/projects", { body }),
      );
    },
    {
      quiet: true,
      refreshes: ["projects", "grants"],
      then: (saved) => {
        onClose();
        navigate(`/projects/${saved.id}`);
      },
    },
  );
  return (
    <FormDialog
      title={project ? t.edit : t.create}
      submit={words.save}
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!project && <p className="faint">{t.about}</p>}
      <TextField label={t.name} required maxLength={200} value={body.name} onChange={(name) => set({ name })} />
      <fieldset className="field">
        <legend>{t.folders}</legend>
        <FolderList folders={body.folders} onChange={(folders) => set({ folders })} />
      </fieldset>
      <TextField
        label={t.instructions}
        placeholder={t.instructionsHint}
        rows={4}
        value={body.instructions}
        onChange={(instructions) => set({ instructions })}
      />
      {!granted && (
        <Checkbox
          label={t.allow}
          hint={t.allowHint}
          checked={body.allow_changes}
          onChange={(allow_changes) => set({ allow_changes })}
        />
      )}
      <Checkbox label={t.localOnly} checked={body.local_only} onChange={(local_only) => set({ local_only })} />
    </FormDialog>
  );
}
