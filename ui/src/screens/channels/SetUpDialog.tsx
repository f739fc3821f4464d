/** Drawn from what the platform declares. */

import { useState } from "react";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Schema } from "@/api/types";
import { FormDialog } from "@/design/Dialog";
import { TextField } from "@/design/Fields";
import { Markdown } from "@/design/Markdown";
import { currentLanguage } from "@/i18n/strings";
import { words } from "@/i18n/words";

import { at, type Channel, type Platform, refreshes, said } from "./queries";
import { t } from "./strings";

interface Props {
  platform: Platform;
  channel?: Channel;
  onClose: () => void;
}

export function SetUpDialog({ platform, channel, onClose }: Props) {
  const [name, setName] = useState(platform.listens ? platform.name : "");
  const [values, setValues] = useState(channel?.values ?? {});
  const save = useAction(
    () =>
      ok(
        channel
          ? api.PATCH("/v1/channels/{name}", { ...at(channel), body: { values } })
          : api.POST("/v1/channels", { body: { platform: platform.name, name, values, language: currentLanguage() } }),
      ),
    { quiet: true, refreshes, then: onClose },
  );
  const input = (field: Schema["Field"]) => (
    <TextField
      key={field.name}
      label={field.default === "" ? t.optional(said(field.label)) : said(field.label)}
      type={field.secret ? "password" : "text"}
      autoComplete="off"
      required={!channel && field.default === null}
      placeholder={channel && field.secret ? t.unchanged : (field.default ?? "")}
      value={values[field.name] ?? ""}
      onChange={(value) => setValues({ ...values, [field.name]: value })}
    />
  );
  const advanced = platform.fields.filter((field) => field.advanced);
  return (
    <FormDialog
      title={t.setUp(said(platform.title))}
      submit={platform.listens && !channel ? t.connect : words.save}
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <ol className="channel-steps">
        {platform.steps.map((step) => (
          <li key={step.en}>
            <Markdown text={said(step)} />
          </li>
        ))}
      </ol>
      {platform.fields.filter((field) => !field.advanced).map(input)}
      {!channel && (
        <TextField label={t.name} hint={t.nameHint} required maxLength={40} value={name} onChange={setName} />
      )}
      {advanced.length > 0 && (
        <details>
          <summary className="faint">{t.advanced}</summary>
          <div className="stack">{advanced.map(input)}</div>
        </details>
      )}
    </FormDialog>
  );
}
