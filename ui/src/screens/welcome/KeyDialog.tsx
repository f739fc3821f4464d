import { useState } from "react";

import type { Schema } from "@/api/types";
import { FormDialog } from "@/design/Dialog";
import { SelectField, TextField } from "@/design/Fields";

import { t } from "./strings";
import { useConnect } from "./useConnect";

export function KeyDialog({ providers, onClose }: { providers: Schema["ProviderState"][]; onClose: () => void }) {
  const [provider, setProvider] = useState(providers[0]!);
  const [region, setRegion] = useState("");
  const [key, setKey] = useState("");
  const connect = useConnect({ quiet: true });
  const regions = provider.regions.map((name) => [name, name === "cn" ? t.china : name.toUpperCase()] as const);
  const submit = () =>
    connect.mutate({ model: provider.suggested_model!, key, region: regions.length ? region : null });
  return (
    <FormDialog title={t.key} submit={t.connect} action={connect} onSubmit={submit} onClose={onClose}>
      <SelectField
        label={t.service}
        options={providers.map(({ name, title }) => [name, title])}
        value={provider.name}
        onChange={(chosen) => {
          setProvider(providers.find(({ name }) => name === chosen)!);
          setRegion("");
        }}
      />
      {regions.length > 0 && (
        <SelectField label={t.region} options={[["", t.usualRegion], ...regions]} value={region} onChange={setRegion} />
      )}
      <TextField
        label={t.apiKey}
        hint={t.keyKept}
        type="password"
        autoComplete="off"
        required
        value={key}
        onChange={setKey}
      />
      <p>
        <a href={provider.key_page} target="_blank" rel="noreferrer">
          {t.getKey(provider.title)}
        </a>
      </p>
    </FormDialog>
  );
}
