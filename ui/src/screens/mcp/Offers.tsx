/** A server's tools, each with its switch and its risk, and its prompts and resources. */

import { useState } from "react";
import { useLocation } from "wouter";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Schema } from "@/api/types";
import { draftFor } from "@/composer/drafts";
import { Button } from "@/design/Button";
import { FormDialog } from "@/design/Dialog";
import { Checkbox, TextField } from "@/design/Fields";
import { Fold } from "@/design/Fold";

import { risks, t } from "./strings";

interface Named {
  params: { query: { name: string; cwd?: string } };
}

export function Offers({ server: { tools, prompts, resources }, params }: Named & { server: Schema["McpServer"] }) {
  return (
    <>
      <Fold summary={t.tools(tools.filter((tool) => tool.enabled).length, tools.length)}>
        <ul className="rows">
          {tools.map((tool) => (
            <ToolRow key={tool.name} tool={tool} params={params} />
          ))}
        </ul>
      </Fold>
      {prompts.length > 0 && (
        <Fold summary={t.prompts(prompts.length)}>
          <ul className="rows">
            {prompts.map((prompt) => (
              <PromptRow key={prompt.name} prompt={prompt} params={params} />
            ))}
          </ul>
        </Fold>
      )}
      {resources.length > 0 && (
        <Fold summary={t.resources(resources.length)}>
          <ul className="rows">
            {resources.map(({ uri, name }) => (
              <li key={uri}>
                <p className="mcp-text">
                  {name} <span className="faint block">{uri}</span>
                </p>
              </li>
            ))}
          </ul>
        </Fold>
      )}
    </>
  );
}

function ToolRow({ tool, params }: Named & { tool: Schema["McpTool"] }) {
  type Rule = Pick<typeof tool, "enabled" | "risk">;
  const set = useAction(
    (rule: Partial<Rule>) => ok(api.PATCH("/v1/mcp/tools", { params, body: { tools: [tool.name], ...rule } })),
    { refreshes: ["mcp"] },
  );
  const { enabled, risk } = { ...tool, ...(set.isPending ? set.variables : {}) };
  return (
    <li className="wrap">
      <div className="mcp-lead">
        <div className="row wrap mcp-text">
          <Checkbox label={tool.name} checked={enabled} onChange={(enabled) => set.mutate({ enabled })} />
          {tool.claims_read_only && <span className="tag">{t.claimsReadOnly}</span>}
        </div>
        <p className="faint mcp-description" title={tool.description}>
          {tool.description}
        </p>
      </div>
      <select
        className="input"
        aria-label={t.riskOf(tool.name)}
        disabled={!enabled}
        value={risk}
        onChange={(event) => set.mutate({ risk: event.target.value as Rule["risk"] })}
      >
        {Object.entries(risks).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </li>
  );
}

function PromptRow({ prompt, params }: Named & { prompt: Schema["ListedPrompt"] }) {
  const [, navigate] = useLocation();
  const [given, setGiven] = useState<Record<string, string>>();
  const fill = useAction(
    () => {
      const filled = Object.fromEntries(Object.entries(given ?? {}).filter(([, text]) => text));
      return ok(api.POST("/v1/mcp/prompt", { params, body: { prompt: prompt.name, arguments: filled } }));
    },
    {
      quiet: Boolean(given),
      then: (text) => {
        const draft = draftFor("new");
        draft.change({ text: [draft.content.get().text, text].filter(Boolean).join("\n\n") });
        navigate("/");
      },
    },
  );
  return (
    <li className="wrap">
      <p className="mcp-lead">
        {prompt.name} <span className="faint block">{prompt.description}</span>
      </p>
      <Button small busy={fill.isPending} onClick={() => (prompt.arguments.length ? setGiven({}) : fill.mutate())}>
        {t.usePrompt}
      </Button>
      {given && (
        <FormDialog
          title={prompt.name}
          submit={t.usePrompt}
          action={fill}
          onSubmit={fill.mutate}
          onClose={() => setGiven(undefined)}
        >
          {prompt.arguments.map(({ name, description, required }) => (
            <TextField
              key={name}
              label={required ? name : t.optional(name)}
              hint={description || undefined}
              required={required}
              value={given[name] ?? ""}
              onChange={(text) => setGiven({ ...given, [name]: text })}
            />
          ))}
        </FormDialog>
      )}
    </li>
  );
}
