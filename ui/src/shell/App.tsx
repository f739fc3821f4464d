/** Waits for the session, and then keeps the socket open for as long as the window is. */

import { useQuery } from "@tanstack/react-query";
import { Fragment, useEffect, useState } from "react";

import { Refusal } from "@/api/client";
import { feed } from "@/api/feed";
import { keepFresh } from "@/api/freshness";
import { queries, refresh, sessionQuery } from "@/api/queries";
import type { Schema } from "@/api/types";
import { useCell } from "@/cell";
import { Loaded } from "@/design/States";
import "@/design/theme";
import { Toasts } from "@/design/toast";
import { locale } from "@/i18n/format";
import { language } from "@/i18n/strings";

import { notifyWhenHidden } from "./notifications";
import { Shell } from "./Shell";
import { SignedOut } from "./SignedOut";

export function App() {
  const chosenLanguage = useCell(language);
  const session = useQuery({ ...sessionQuery, refetchInterval: (query) => (query.state.error ? 2000 : false) });
  const started = session.data !== undefined;

  useEffect(() => void (document.documentElement.lang = locale()), [chosenLanguage]);
  useEffect(() => {
    if (!started) return;
    const { seq } = queries.getQueryData<Schema["Session"]>(sessionQuery.queryKey)!;
    const stops = [keepFresh(), notifyWhenHidden(), feed.start(seq, () => void refresh("session"))];
    return () => stops.forEach((stop) => stop());
  }, [started]);

  // While there is no data, each new try clears the error for a moment.
  const [refusal, setRefusal] = useState(session.error);
  if (!session.isFetching && refusal !== session.error) setRefusal(session.error);

  return (
    <Fragment key={chosenLanguage}>
      {refusal instanceof Refusal && refusal.status === 401 ? (
        <SignedOut />
      ) : (
        <Loaded query={{ ...session, error: refusal }}>{() => <Shell />}</Loaded>
      )}
      <Toasts />
    </Fragment>
  );
}
