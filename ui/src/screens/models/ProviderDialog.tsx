/** A provider's key, region and address. With no provider, it adds a server of the user's own. */

import { useState } from "react";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Schema } from "@/api/types";
import { FormDialog } from "@/design/Dialog";
import { Checkbox, SelectField, TextField } from "@/design/Fields";
import { words } from "@/i18n/words";
import { t as welcome } from "@/screens/welcome/strings";

import { type Provider, STALE } from "./providers";
import { t } from "./strings";

const FORMATS: Record<NonNullable<Schema["Reach"]["api"]>, string> = {
  chat: "OpenAI Chat Completions",
  responses: "OpenAI Responses",
  anthropic: "Anthropic Messages",
  gemini: "Gemini",
  ollama: "Ollama",
};

const LOOPBACK = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/i;

interface ProviderDialogProps {
  provider?: Provider;
  onSaved: (name: string) => void;
  onClose: () => void;
}

export function ProviderDialog({ provider, onSaved, onClose }: ProviderDialogProps) {
  const [name, setName] = useState(provider?.name ?? "");
  const [changes, setChanges] = useState<Schema["ProviderChanges"]>({});
  const shown = { ...provider?.reach, ...changes };
  const isOwn = provider?.custom ?? true;
  const field = (setting: "base_url" | "region" | "project" | "api") => ({
    value: shown[setting] ?? "",
    onChange: (text: string) => setChanges({ ...changes, [setting]: text.trim() || null }),
  });
  const save = useAction(
    () =>
      ok(
        provider
          ? api.PATCH("/v1/models/providers/{name}", { params: { path: { name } }, body: changes })
          : api.POST("/v1/models/providers", { body: { name, ...changes } }),
      ),
    { refreshes: STALE, quiet: true, then: () => onSaved(name) },
  );
  const regions =
    provider?.regions.map((each) => [each, each === "cn" ? welcome.china : each.toUpperCase()] as const) ?? [];
  const key = (
    <TextField
      label={welcome.apiKey}
      hint={provider?.key_source ? t.keepKey : provider?.needs_key ? welcome.keyKept : t.optionalKey}
      type="password"
      autoComplete="off"
      required={provider?.needs_key && !provider.key_source && !shown.base_url}
      value={changes.key ?? ""}
      onChange={(text) => setChanges({ ...changes, key: text || undefined })}
    />
  );
  return (
    <FormDialog
      title={provider ? t.setUp(provider.title) : t.addServer}
      submit={words.save}
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!provider && (
        <TextField
          label={t.name}
          hint={t.nameHint}
          required
          pattern="[a-z][a-z0-9\-]{0,39}"
          value={name}
          onChange={(text) => setName(text.toLowerCase())}
        />
      )}
      {provider?.needs_key && key}
      {regions.length > 0 && (
        <SelectField label={welcome.region} options={[["", welcome.usualRegion], ...regions]} {...field("region")} />
      )}
      {(provider?.cloud === "bedrock" || provider?.cloud === "vertex") && (
        <TextField label={welcome.region} {...field("region")} />
      )}
      {provider?.cloud === "vertex" && <TextField label={t.project} {...field("project")} />}
      <TextField
        label={t.address}
        hint={!isOwn && provider?.url ? t.usualAddress : undefined}
        placeholder={shown.region === provider?.reach.region ? provider?.url : undefined}
        required={isOwn || (provider?.cloud === "azure" && !provider.url)}
        spellCheck={false}
        {...field("base_url")}
      />
      {isOwn && (
        <SelectField label={t.format} options={Object.entries(FORMATS)} {...field("api")} value={shown.api ?? "chat"} />
      )}
      {!provider?.needs_key && (
        <>
          {key}
          <Checkbox
            label={t.local}
            hint={t.localHint}
            checked={shown.local ?? LOOPBACK.test(shown.base_url ?? provider?.url ?? "")}
            onChange={(local) => setChanges({ ...changes, local })}
          />
        </>
      )}
      {provider?.key_page && (
        <p>
          <a href={provider.key_page} target="_blank" rel="noreferrer">
            {welcome.getKey(provider.title)}
          </a>
        </p>
      )}
    </FormDialog>
  );
}
