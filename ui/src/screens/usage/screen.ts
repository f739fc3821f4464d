import { ChartColumn } from "lucide-react";

import type { Screen } from "../registry";
import { t } from "./strings";
import { UsageScreen } from "./UsageScreen";

export const screen: Screen = {
  path: "/usage",
  Component: UsageScreen,
  entry: { place: "settings", order: 14, icon: ChartColumn, title: () => t.title },
};
