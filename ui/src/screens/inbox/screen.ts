import { Inbox } from "lucide-react";

import type { Screen } from "../registry";
import { InboxScreen, WaitingCount } from "./InboxScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/inbox",
  Component: InboxScreen,
  entry: { place: "top", order: 10, icon: Inbox, title: () => t.title, Badge: WaitingCount },
};
