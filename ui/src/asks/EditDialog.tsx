import { useState } from "react";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Schema } from "@/api/types";
import { FormDialog } from "@/design/Dialog";
import { TextField } from "@/design/Fields";
import { sentence } from "@/i18n/format";

import { asText, parseArguments } from "./arguments";
import { t } from "./strings";

/** One field for each argument. Text is edited as text, and anything else as JSON. */
export function EditDialog({ ask, onClose }: { ask: Schema["Approval"]; onClose: () => void }) {
  const original = Object.entries(parseArguments(ask.arguments));
  const [edits, setEdits] = useState<Record<string, string>>({});

  const edited = (name: string, value: unknown) => {
    const text = edits[name];
    if (text === undefined) return value;
    try {
      return typeof value === "string" ? text : (JSON.parse(text) as unknown);
    } catch {
      throw new Error(t.notJson(name));
    }
  };
  const allow = useAction(
    async () => {
      const json = JSON.stringify(Object.fromEntries(original.map(([name, value]) => [name, edited(name, value)])));
      await ok(
        api.POST("/v1/inbox/{ask}", { params: { path: { ask: ask.id } }, body: { approved: true, arguments: json } }),
      );
    },
    { quiet: true, then: onClose },
  );

  return (
    <FormDialog
      title={t.editTitle}
      wide
      submit={t.allowEdited}
      action={allow}
      onSubmit={allow.mutate}
      onClose={onClose}
    >
      {original.map(([name, value]) => (
        <TextField
          key={name}
          label={sentence(name.replaceAll("_", " "))}
          rows={Math.min(14, asText(value).split("\n").length + Math.floor(asText(value).length / 80))}
          value={edits[name] ?? asText(value)}
          onChange={(text) => setEdits({ ...edits, [name]: text })}
        />
      ))}
    </FormDialog>
  );
}
