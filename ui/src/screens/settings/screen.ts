import { SlidersHorizontal } from "lucide-react";

import type { Screen } from "../registry";
import { SettingsScreen } from "./SettingsScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/settings",
  Component: SettingsScreen,
  entry: { place: "settings", order: 10, icon: SlidersHorizontal, title: () => t.general },
};
