import "./memory.css";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Schema } from "@/api/types";
import { Button } from "@/design/Button";
import { FormDialog } from "@/design/Dialog";
import { TextField } from "@/design/Fields";
import { Page, Section } from "@/design/Page";
import { Loaded, Note } from "@/design/States";
import { FolderDialog } from "@/folders/FolderDialog";
import { baseName } from "@/i18n/format";
import { words } from "@/i18n/words";

import { hints, names, t } from "./strings";

type MemoryFile = Schema["ShownMemoryFile"];

const PERSONAL: MemoryFile["kind"][] = ["profile", "user", "user_instructions"];
const OF_FOLDER: MemoryFile["kind"][] = ["workspace", "workspace_instructions", "log"];

export function MemoryScreen() {
  const [cwd, setCwd] = useState<string>();
  const [choosing, setChoosing] = useState(false);
  const [edited, setEdited] = useState<MemoryFile>();
  const memory = useQuery({
    queryKey: ["memory", cwd],
    queryFn: () => ok(api.GET("/v1/memory", { params: { query: { cwd } } })),
    staleTime: 0, // Tasks and other programs write these files.
  });
  const list = (kinds: MemoryFile["kind"][], files: MemoryFile[]) => (
    <ul className="card rows">
      {kinds
        .flatMap((kind) => files.filter((file) => file.kind === kind))
        .map((file) => (
          <FileRow key={file.kind + file.path} file={file} onEdit={() => setEdited(file)} />
        ))}
    </ul>
  );
  return (
    <Page title={t.title} lead={t.lead} actions={<Button onClick={() => setChoosing(true)}>{t.otherFolder}</Button>}>
      <Loaded query={memory}>
        {({ files, workspace, tokens, max_tokens }) => (
          <>
            <Section title={t.everywhere}>{list(PERSONAL, files)}</Section>
            <Section title={t.inFolder(baseName(workspace))}>{list(OF_FOLDER, files)}</Section>
            <p className="faint">{max_tokens ? t.used(Math.ceil((100 * tokens) / max_tokens)) : t.off}</p>
          </>
        )}
      </Loaded>
      {choosing && <FolderDialog onChoose={setCwd} onClose={() => setChoosing(false)} />}
      {edited && <Editor file={edited} cwd={cwd} onClose={() => setEdited(undefined)} />}
    </Page>
  );
}

function FileRow({ file, onEdit }: { file: MemoryFile; onEdit: () => void }) {
  const isLog = file.kind === "log";
  return (
    <li className="memory-file">
      <div className="row">
        <div className="grow">
          <p title={file.path}>{names[file.kind]}</p>
          <p className="faint">{isLog ? baseName(file.path).replace(/\.md$/, "") : hints[file.kind]}</p>
        </div>
        {!isLog && !file.problem && (
          <Button small aria-label={t.edit(names[file.kind])} onClick={onEdit}>
            {words.edit}
          </Button>
        )}
      </div>
      {file.text.trim() && (
        <pre className="well" tabIndex={0} dir="auto">
          {file.text.trim()}
        </pre>
      )}
      {file.problem && <Note tone="attention">{t.unusable(file.problem)}</Note>}
      {file.left_out > 0 && !isLog && <Note tone="attention">{t.leftOut(file.left_out)}</Note>}
    </li>
  );
}

function Editor({ file, cwd, onClose }: { file: MemoryFile; cwd?: string; onClose: () => void }) {
  const [text, setText] = useState(file.text);
  const params = { path: { kind: file.kind }, query: { cwd } };
  const save = useAction(() => ok(api.PUT("/v1/memory/{kind}", { params, body: { text, version: file.version } })), {
    refreshes: ["memory"],
    then: onClose,
    quiet: true,
  });
  return (
    <FormDialog
      wide
      title={names[file.kind]}
      submit={words.save}
      onSubmit={save.mutate}
      action={save}
      onClose={onClose}
    >
      <TextField label={t.text} hint={file.path} rows={14} value={text} onChange={setText} />
    </FormDialog>
  );
}
