import { LockKeyhole } from "lucide-react";
import { useState } from "react";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import { Button } from "@/design/Button";
import { FormDialog } from "@/design/Dialog";
import { TextField } from "@/design/Fields";
import { Empty } from "@/design/States";

import { t } from "./strings";

export function SignedOut() {
  const [token, setToken] = useState<string>();
  const signIn = useAction(
    async () => {
      const headers = { Authorization: `Bearer ${token?.trim()}` };
      await ok(api.POST("/v1/session", { headers })).catch(() => Promise.reject(new Error(t.wrongToken)));
    },
    { refreshes: ["session"], quiet: true },
  );
  return (
    <main className="shell">
      <Empty icon={LockKeyhole} title={t.signedOut} text={t.signedOutWhy}>
        <Button onClick={() => setToken("")}>{t.haveToken}</Button>
      </Empty>
      {token !== undefined && (
        <FormDialog
          title={t.signIn}
          submit={t.signIn}
          action={signIn}
          onSubmit={signIn.mutate}
          onClose={() => setToken(undefined)}
        >
          <TextField label={t.token} type="password" required value={token} onChange={setToken} />
        </FormDialog>
      )}
    </main>
  );
}
