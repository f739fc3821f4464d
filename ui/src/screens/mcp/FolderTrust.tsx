import { useState } from "react";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Schema } from "@/api/types";
import { Button } from "@/design/Button";
import { FormDialog } from "@/design/Dialog";
import { Note } from "@/design/States";

import { t } from "./strings";

export function FolderTrust({ file, cwd }: { file: Schema["McpFolderFile"]; cwd?: string }) {
  // The dialog holds on to the text that it opened with: that text is what is trusted.
  const [shown, setShown] = useState<typeof file>();
  const close = () => setShown(undefined);
  const params = { query: { cwd } };
  const trust = useAction((digest: string) => ok(api.PUT("/v1/mcp/trust", { params, body: { digest } })), {
    quiet: true,
    refreshes: ["mcp"],
    then: close,
  });
  const distrust = useAction(() => ok(api.DELETE("/v1/mcp/trust", { params })), { refreshes: ["mcp"] });
  return (
    <Note tone={file.trusted ? "plain" : "attention"}>
      <div className="row wrap">
        <span className="mcp-lead">{file.trusted ? t.trusted : t.untrusted}</span>
        <Button small onClick={() => (file.trusted ? distrust.mutate() : setShown(file))}>
          {file.trusted ? t.distrust : t.review}
        </Button>
      </div>
      {shown && (
        <FormDialog
          wide
          title={t.trustTitle}
          submit={t.trust}
          action={trust}
          onSubmit={() => trust.mutate(shown.digest)}
          onClose={close}
        >
          <p>{t.trustWhy}</p>
          <pre className="well" tabIndex={0}>
            {shown.text}
          </pre>
        </FormDialog>
      )}
    </Note>
  );
}
