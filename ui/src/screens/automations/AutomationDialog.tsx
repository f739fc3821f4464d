import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";

import { api, ok } from "@/api/client";
import { useAction, useSession } from "@/api/queries";
import type { Schema } from "@/api/types";
import { ModelPicker, ModePicker } from "@/composer/Pickers";
import { Button } from "@/design/Button";
import { FormDialog } from "@/design/Dialog";
import { Checkbox, Segments, SelectField, TextField, useSettled } from "@/design/Fields";
import { Fold } from "@/design/Fold";
import { Note } from "@/design/States";
import { FolderDialog } from "@/folders/FolderDialog";
import { FolderList } from "@/folders/FolderList";
import { words } from "@/i18n/words";

import { ofAutomation, type Overview } from "./queries";
import { t } from "./strings";
import { firingsInWords, whenInWords } from "./Terms";
import { ruleOf, timingOf } from "./timing";
import { TimingFields } from "./TimingFields";

export interface Example {
  name: string;
  goal: string;
  rule?: string;
  pattern?: string;
}
type Draft = Schema["AutomationDraft"];

function formOf(usualFolder: string, example?: Example, existing?: Overview) {
  const old = existing?.automation;
  const trigger = old?.trigger;
  return {
    name: old?.name ?? example?.name ?? "",
    goal: old?.goal ?? example?.goal ?? "",
    kind: trigger?.kind ?? (example?.pattern ? "file" : "schedule"),
    timing: timingOf(trigger?.kind === "schedule" ? trigger.rule : (example?.rule ?? "0 9 * * 1-5")),
    zone: old?.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    watch: trigger?.kind === "file" ? trigger.folder : "",
    pattern: trigger?.kind === "file" ? trigger.pattern : (example?.pattern ?? "*"),
    folders: old?.folders ?? [{ path: usualFolder, writable: true }],
    model: old?.model,
    mode: old?.mode ?? "interactive",
    maxCost: `${old?.max_cost ?? 2}`,
    maxMinutes: `${old?.max_minutes ?? 30}`,
    changeFiles: undefined as boolean | undefined,
    sendTo: "",
    hosts: "",
  };
}
type Form = ReturnType<typeof formOf>;

const listed = (text: string) => text.split(/[,，、]/).flatMap((item) => item.trim() || []);

function triggerOf(form: Form): Draft {
  if (form.kind === "schedule") return { schedule: ruleOf(form.timing), zone: form.zone };
  return form.kind === "file" ? { watch: form.watch, pattern: form.pattern } : { webhook: true };
}

const draftOf = (form: Form): Draft => ({
  ...triggerOf(form),
  name: form.name,
  goal: form.goal,
  zone: form.zone,
  folders: form.folders,
  model: form.model,
  mode: form.mode,
  max_cost: Number(form.maxCost),
  max_minutes: Number(form.maxMinutes),
  change_files: form.changeFiles,
  send_to: listed(form.sendTo),
  hosts: listed(form.hosts),
});

export function AutomationDialog(props: { example?: Example; existing?: Overview; onClose: () => void }) {
  const { example, existing, onClose } = props;
  const [, navigate] = useLocation();
  const usual = useSession();
  const [form, setForm] = useState(() => formOf(usual.folder, example, existing));
  const [choosing, setChoosing] = useState(false);
  const set = (changes: Partial<Form>) => setForm({ ...form, ...changes });
  const text = (name: "name" | "goal" | "zone" | "pattern" | "maxCost" | "maxMinutes" | "sendTo" | "hosts") => ({
    value: form[name],
    onChange: (value: string) => set({ [name]: value }),
  });
  const save = useAction(
    async () => {
      if (form.kind === "file" && !form.watch) throw new Error(t.chooseFolder);
      const body = draftOf(form);
      return ok(
        existing
          ? api.PATCH("/v1/automations/{automation}", { ...ofAutomation(existing.id), body })
          : api.POST("/v1/automations", { body }),
      );
    },
    {
      quiet: true,
      refreshes: ["automations", "grants"],
      then: (saved) => {
        onClose();
        navigate(`/automations/${saved.id}`);
      },
    },
  );
  const zones = [...new Set([form.zone, ...Intl.supportedValuesOf("timeZone")])].sort();
  const changedFiles = !existing || existing.grants.some(({ grant }) => grant.kind === "folder");
  return (
    <FormDialog
      title={existing ? t.edit : t.create}
      submit={words.save}
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <TextField label={t.name} required maxLength={80} {...text("name")} />
      <TextField label={t.instructions} placeholder={t.instructionsHint} required rows={4} {...text("goal")} />
      <Segments
        label={t.when}
        options={{ schedule: t.onSchedule, file: t.onFile, webhook: t.webhook }}
        value={form.kind}
        onChange={(kind) => set({ kind })}
      />
      {form.kind === "schedule" && (
        <>
          <div className="side-by-side">
            <TimingFields value={form.timing} onChange={(timing) => set({ timing })} />
            <SelectField label={t.zone} options={zones.map((zone) => [zone, zone])} {...text("zone")} />
          </div>
          <Outlook draft={{ ...triggerOf(form), model: form.model }} existing={existing?.id} />
        </>
      )}
      {form.kind === "file" && (
        <>
          <Button icon={FolderOpen} onClick={() => setChoosing(true)}>
            <span className="clip">{form.watch || t.chooseFolder}</span>
          </Button>
          <TextField label={t.pattern} {...text("pattern")} />
        </>
      )}
      {form.kind === "webhook" && <Note>{t.webhookHint}</Note>}
      <fieldset className="field">
        <legend>{t.folders}</legend>
        <FolderList folders={form.folders} onChange={(folders) => set({ folders })} />
      </fieldset>
      <Checkbox
        label={t.changeFiles}
        checked={form.changeFiles ?? changedFiles}
        onChange={(changeFiles) => set({ changeFiles })}
      />
      <TextField label={t.sendTo} placeholder={t.commas} {...text("sendTo")} />
      <Fold summary={t.more}>
        <div className="stack">
          <div className="row wrap">
            <ModelPicker value={form.model ?? usual.model} onChange={(model) => set({ model })} />
            <ModePicker value={form.mode} onChange={(mode) => set({ mode })} />
          </div>
          <div className="side-by-side">
            <TextField label={t.maxCost} type="number" step="any" {...text("maxCost")} />
            <TextField label={t.maxMinutes} type="number" {...text("maxMinutes")} />
          </div>
          <TextField label={t.hosts} placeholder={t.commas} {...text("hosts")} />
        </div>
      </Fold>
      {choosing && (
        <FolderDialog
          onChoose={(watch) =>
            set({
              watch,
              folders: form.folders.map((each) =>
                each.path === usual.folder && !existing ? { ...each, path: watch } : each,
              ),
            })
          }
          onClose={() => setChoosing(false)}
        />
      )}
    </FormDialog>
  );
}

/** The schedule as the server reads it. */
function Outlook({ draft, existing }: { draft: Draft; existing?: string }) {
  const asked = useSettled(JSON.stringify(draft));
  const { data, error } = useQuery({
    queryKey: ["outlook", existing, asked],
    queryFn: () => {
      const body = { ...(JSON.parse(asked) as Draft), name: "…", goal: "…" };
      return ok(api.POST("/v1/automations/preview", { params: { query: { existing } }, body }));
    },
    enabled: Boolean(draft.schedule),
    placeholderData: keepPreviousData,
  });
  if (!draft.schedule) return null;
  if (error) return <Note tone="attention">{error.message}</Note>;
  return (
    <Note>
      {data && whenInWords(data)}
      <span className="faint block">{data && t.next(firingsInWords(data))}</span>
    </Note>
  );
}
