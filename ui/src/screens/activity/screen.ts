import { History } from "lucide-react";

import type { Screen } from "../registry";
import { ActivityScreen } from "./ActivityScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/activity",
  Component: ActivityScreen,
  entry: { place: "foot", order: 10, icon: History, title: () => t.title },
};
