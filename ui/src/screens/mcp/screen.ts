import { Plug } from "lucide-react";

import type { Screen } from "../registry";
import { McpScreen } from "./McpScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/mcp",
  Component: McpScreen,
  entry: { place: "settings", order: 40, icon: Plug, title: () => t.tab },
};
