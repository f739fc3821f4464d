import { Globe } from "lucide-react";

import type { Screen } from "../registry";
import { t } from "./strings";
import { WebScreen } from "./WebScreen";

export const screen: Screen = {
  path: "/web",
  Component: WebScreen,
  entry: { place: "settings", order: 45, icon: Globe, title: () => t.title },
};
