/** First run, and the place to connect another model later. */

import { useQuery } from "@tanstack/react-query";
import { Cpu, KeyRound, type LucideIcon, Play, Server } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation } from "wouter";

import { api, ok } from "@/api/client";
import { refresh, useAction, useModelOptions } from "@/api/queries";
import type { Schema } from "@/api/types";
import { modelName } from "@/composer/Pickers";
import { Button } from "@/design/Button";
import { Page, Section } from "@/design/Page";
import { Loaded, Note } from "@/design/States";
import { size } from "@/i18n/format";
import { words } from "@/i18n/words";
import { LanguageChoice } from "@/screens/settings/SettingsScreen";

import { KeyDialog } from "./KeyDialog";
import { t } from "./strings";
import { useConnect, useUntried } from "./useConnect";

const POLL_MS = 500;

export function WelcomeScreen() {
  const [, navigate] = useLocation();
  const [entering, setEntering] = useState(false);
  const tour = useAction(() => ok(api.POST("/v1/setup/tour")), { then: ({ id }) => navigate(`/tasks/${id}`) });
  return (
    <Page title={t.title} lead={t.lead}>
      <Loaded query={useModelOptions()}>
        {({ providers, built_in }) => {
          const services = providers.filter((provider) => provider.needs_key && provider.suggested_model);
          return (
            <>
              <Found services={services.filter((service) => service.key_source)} />
              <Section title={t.ways}>
                <div className="card rows">
                  <Way icon={KeyRound} title={t.key} hint={t.keyHint}>
                    <Button look="primary" onClick={() => setEntering(true)}>
                      {t.enterKey}
                    </Button>
                  </Way>
                  <BuiltIn option={built_in} />
                </div>
                {built_in.download.problem && <Note tone="problem">{built_in.download.problem}</Note>}
              </Section>
              {entering && <KeyDialog providers={services} onClose={() => setEntering(false)} />}
            </>
          );
        }}
      </Loaded>
      <Section title={t.look}>
        <div className="card rows">
          <Way icon={Play} title={t.tour} hint={t.tourHint}>
            <Button busy={tour.isPending} onClick={() => tour.mutate()}>
              {t.start}
            </Button>
          </Way>
        </div>
      </Section>
      <div>
        <LanguageChoice />
      </div>
    </Page>
  );
}

function Way({
  icon: Icon,
  title,
  hint,
  children,
}: {
  icon: LucideIcon;
  title: string;
  hint: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className="wrap">
      <span className="glyph">
        <Icon />
      </span>
      <div style={{ flex: "1 1 230px" }}>
        <h3>{title}</h3>
        <div className="faint">{hint}</div>
      </div>
      {children}
    </div>
  );
}

function Found({ services }: { services: Schema["ProviderState"][] }) {
  const servers = useQuery({ queryKey: ["servers"], queryFn: () => ok(api.POST("/v1/setup/servers")) }).data ?? [];
  const connect = useConnect();
  const found = [
    ...services.map(({ title, suggested_model }) => ({
      icon: KeyRound,
      title,
      model: suggested_model!,
      hint: t.keyFound(modelName(suggested_model)),
    })),
    ...servers.flatMap(({ title, models }) =>
      models
        .slice(0, 4)
        .map(({ model }) => ({ icon: Server, title: modelName(model), model, hint: `${title} · ${t.serverFound}` })),
    ),
  ];
  if (!found.length) return null;
  return (
    <Section title={t.found}>
      <div className="card rows">
        {found.map(({ model, ...way }) => (
          <Way key={model} {...way}>
            <Button
              aria-label={t.useNamed(way.title)}
              disabled={connect.isPending}
              busy={connect.isPending && connect.variables.model === model}
              onClick={() => connect.mutate({ model })}
            >
              {t.use}
            </Button>
          </Way>
        ))}
      </div>
    </Section>
  );
}

export function BuiltIn({ option }: { option: Schema["BuiltInOption"] }) {
  const { running, received, total } = option.download;
  const toggle = useAction(() => ok(running ? api.DELETE("/v1/setup/download") : api.POST("/v1/setup/download")), {
    refreshes: ["setup"],
  });
  const choose = useUntried();
  useEffect(() => {
    const timer = running ? setInterval(() => void refresh("setup"), POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [running]);

  const progress = (
    <>
      <progress aria-label={t.download} value={received} max={total || option.size} />
      {t.progress(size(received), size(total || option.size))}
    </>
  );
  return (
    <Way icon={Cpu} title={t.builtIn} hint={running ? progress : t.builtInHint(option.title, size(option.size))}>
      {option.downloaded ? (
        <Button aria-label={t.useNamed(option.title)} onClick={() => choose.mutate({ model: option.model })}>
          {t.use}
        </Button>
      ) : (
        <Button busy={toggle.isPending} onClick={() => toggle.mutate()}>
          {running ? words.cancel : t.download}
        </Button>
      )}
    </Way>
  );
}
