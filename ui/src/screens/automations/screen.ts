import { CalendarClock } from "lucide-react";

import type { Screen } from "../registry";
import { AlertCount } from "./Alerts";
import { AutomationsScreen } from "./AutomationsScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/automations",
  Component: AutomationsScreen,
  entry: { place: "top", order: 20, icon: CalendarClock, title: () => t.title, Badge: AlertCount },
};
