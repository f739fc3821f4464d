import { ChartColumn, ClipboardList, FilePenLine, FileText, FolderTree, Presentation, ReceiptText } from "lucide-react";
import { useRef, useState } from "react";
import { Redirect } from "wouter";

import { useSession } from "@/api/queries";
import { draftFor } from "@/composer/drafts";
import { Button } from "@/design/Button";
import { FormDialog } from "@/design/Dialog";
import { TextField } from "@/design/Fields";

import { NewTask } from "./NewTask";
import { exampleGoals, exampleHints, examples, fields, fieldSamples, t } from "./strings";

const EXAMPLES = [
  ["brief", FileText, "--blue"],
  ["report", ChartColumn, "--accent"],
  ["contract", FilePenLine, "--danger"],
  ["deck", Presentation, "--orange"],
  ["tidy", FolderTree, "--attention"],
  ["expenses", ReceiptText, "--accent"],
] as const;

export function HomeScreen() {
  const page = useRef<HTMLDivElement>(null);
  const [briefing, setBriefing] = useState(false);
  if (!useSession().model) return <Redirect to="/welcome" replace />;

  const write = (text: string) => {
    // What was typed is kept, unless it is only another example.
    const typed = draftFor("new").content.get().text;
    const kept = Object.values(exampleGoals).includes(typed) ? "" : typed.trim();
    draftFor("new").change({ text: kept ? `${kept}\n\n${text}` : text });
    setTimeout(() => page.current?.querySelector("textarea")?.focus());
  };
  return (
    <div ref={page} className="page home">
      <div>
        <hgroup>
          <h1>{t.greeting}</h1>
          <p>{t.promise}</p>
        </hgroup>
        <NewTask />
        <section className="section">
          <div className="row">
            <h2 className="faint grow">{t.examples}</h2>
            <Button look="quiet" small icon={ClipboardList} onClick={() => setBriefing(true)}>
              {t.template}
            </Button>
          </div>
          <div className="examples">
            {EXAMPLES.map(([name, Icon, tint]) => (
              <button key={name} type="button" className="card" onClick={() => write(exampleGoals[name])}>
                <span className="glyph" style={{ color: `var(${tint})` }}>
                  <Icon />
                </span>
                <span>
                  <strong className="block">{examples[name]}</strong>
                  <span className="faint">{exampleHints[name]}</span>
                </span>
              </button>
            ))}
          </div>
        </section>
      </div>
      {briefing && <Template onDone={write} onClose={() => setBriefing(false)} />}
    </div>
  );
}

function Template({ onDone, onClose }: { onDone: (text: string) => void; onClose: () => void }) {
  const names = Object.keys(fields) as (keyof typeof fields)[];
  const [values, setValues] = useState<Partial<typeof fields>>({});
  const finish = () => {
    onClose();
    onDone(
      names.flatMap((name) => (values[name]?.trim() ? t.labelled(fields[name], values[name].trim()) : [])).join("\n"),
    );
  };
  return (
    <FormDialog title={t.template} wide submit={t.useTemplate} onSubmit={finish} onClose={onClose}>
      <div className="template">
        {names.map((name) => (
          <TextField
            key={name}
            label={fields[name]}
            placeholder={fieldSamples[name]}
            required={name === "goal"}
            value={values[name] ?? ""}
            onChange={(text) => setValues({ ...values, [name]: text })}
          />
        ))}
      </div>
    </FormDialog>
  );
}
