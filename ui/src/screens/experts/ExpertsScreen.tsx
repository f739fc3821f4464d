import { UserRound } from "lucide-react";
import { useLocation } from "wouter";

import type { Schema } from "@/api/types";
import { Page, Row } from "@/design/Page";
import { Loaded } from "@/design/States";
import { modes } from "@/i18n/words";
import { EntryRow, Problems, Verbatim } from "@/knowhow/Entries";
import { InstallButton } from "@/knowhow/Install";
import { useExperts } from "@/knowhow/queries";

import { t } from "./strings";

export function ExpertsScreen() {
  const [, navigate] = useLocation();
  return (
    <Page title={t.title} lead={t.lead} actions={<InstallButton kind="persona" />}>
      <Loaded query={useExperts()}>
        {({ experts, problems }) => (
          <div className="stack">
            <Problems problems={problems} />
            <ul className="card rows">
              {experts.map((choice) => (
                <EntryRow
                  key={choice.expert.path}
                  kind="persona"
                  entry={choice.expert}
                  icon={UserRound}
                  onUse={() => navigate(`/?expert=${encodeURIComponent(choice.expert.name)}`)}
                >
                  <Details {...choice} />
                </EntryRow>
              ))}
            </ul>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Details({ expert: { persona, model }, mode }: Schema["ExpertChoice"]) {
  const listed = (names: string[] | null) => (!names || names.includes("*") ? t.all : names.join(", ") || t.none);
  return (
    <>
      <div className="card rows">
        <Row label={t.tools} hint={listed(persona.tools)} />
        <Row label={t.skills} hint={listed(persona.skills)} />
        {persona.connectors && <Row label={t.connectors} hint={listed(persona.connectors)} />}
        <Row label={t.mode} hint={modes[mode]} />
        {model && <Row label={t.model} hint={model} />}
      </div>
      {persona.instructions && <Verbatim text={persona.instructions} />}
    </>
  );
}
