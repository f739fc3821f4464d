import { Cpu } from "lucide-react";

import type { Screen } from "../registry";
import { ModelsScreen } from "./ModelsScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/models",
  Component: ModelsScreen,
  entry: { place: "settings", order: 12, icon: Cpu, title: () => t.title },
};
