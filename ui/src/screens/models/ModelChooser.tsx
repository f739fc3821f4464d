/** Lists a provider's models, tests them, and gives one a job. */

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, ok } from "@/api/client";
import { useAction, useModelOptions } from "@/api/queries";
import type { Schema } from "@/api/types";
import { modelName } from "@/composer/Pickers";
import { Button } from "@/design/Button";
import { Dialog } from "@/design/Dialog";
import { SelectField, TextField } from "@/design/Fields";
import { Note, Skeleton } from "@/design/States";
import { t as welcome } from "@/screens/welcome/strings";

import { type Job, type Provider, STALE } from "./providers";
import { jobs, t } from "./strings";

const SHOWN = 40;
const BUILT_IN = "local";

interface ChooserProps {
  job: Job;
  current?: string | null;
  providers: Provider[];
  start?: string;
  onClose: () => void;
}

export function ModelChooser({ job, current, providers, start, onClose }: ChooserProps) {
  const builtIn = useModelOptions().data?.built_in;
  const [name, setName] = useState(start ?? "");
  const [typed, setTyped] = useState("");
  const provider = providers.find((each) => each.name === name);
  const listing = useQuery({
    queryKey: ["listing", provider],
    queryFn: () => ok(api.POST("/v1/models/providers/{name}/list", { params: { path: { name } } })),
    enabled: provider !== undefined,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const choose = useAction((model: string) => ok(api.PATCH("/v1/models", { body: { [job]: model } })), {
    refreshes: STALE,
    then: onClose,
    quiet: true,
  });

  const wanted = typed.trim();
  const known = name === BUILT_IN ? [builtIn?.model] : listing.error ? [provider?.suggested_model] : [];
  const all = listing.data ?? known.flatMap((model) => (model ? [{ model, good_at_tools: false }] : []));
  const found = all.filter(({ model }) => modelName(model).toLowerCase().includes(wanted.toLowerCase()));
  // A server need not list every model that it answers for.
  const own = name && wanted && !all.some(({ model }) => modelName(model) === wanted);
  const offered = [...found.slice(0, SHOWN), ...(own ? [{ model: `${name}:${wanted}`, good_at_tools: false }] : [])];
  const problem = choose.error ?? listing.error;
  return (
    <Dialog wide title={jobs[job]} onClose={onClose}>
      <div className="chooser-fields">
        <SelectField
          label={t.service}
          options={[
            ...(name ? [] : [["", t.notSet] as const]),
            ...providers.map(({ name, title }) => [name, title] as const),
            ...(builtIn?.downloaded ? [[BUILT_IN, t.builtIn] as const] : []),
          ]}
          value={name}
          onChange={setName}
        />
        <TextField label={t.find} spellCheck={false} value={typed} onChange={setTyped} />
      </div>
      {problem && <Note tone="problem">{problem.message}</Note>}
      {listing.isLoading && <Skeleton />}
      {listing.data?.length === 0 && <Note>{t.noModels}</Note>}
      {offered.length > 0 && (
        <ul className="card rows model-list">
          {offered.map((each) => (
            <Offered
              key={each.model}
              {...each}
              chosen={each.model === current}
              onUse={() => choose.mutate(each.model)}
            />
          ))}
        </ul>
      )}
      {found.length > SHOWN && <p className="faint">{t.narrow(found.length - SHOWN)}</p>}
    </Dialog>
  );
}

function Offered({
  model,
  good_at_tools,
  chosen,
  onUse,
}: Schema["ListedModel"] & { chosen: boolean; onUse: () => void }) {
  const test = useAction(() => ok(api.POST("/v1/models/test", { body: { model } })), { quiet: true });
  const name = modelName(model);
  const passed = test.data?.called_tool;
  return (
    <li className="wrap">
      <div className="model-name">
        {name} {good_at_tools && <span className="tag good">{t.goodAtTools}</span>}
        <p role="status" className={passed ? "faint good" : "faint bad"}>
          {test.error?.message ?? (test.data && (passed ? t.passed(test.data.seconds.toFixed(1)) : t.noTool))}
        </p>
      </div>
      <Button small look="quiet" aria-label={t.testNamed(name)} busy={test.isPending} onClick={() => test.mutate()}>
        {t.test}
      </Button>
      <Button small aria-label={chosen ? undefined : welcome.useNamed(name)} disabled={chosen} onClick={onUse}>
        {chosen ? t.inUse : t.use}
      </Button>
    </li>
  );
}
