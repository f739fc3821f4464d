import { NotebookPen } from "lucide-react";

import type { Screen } from "../registry";
import { MemoryScreen } from "./MemoryScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/memory",
  Component: MemoryScreen,
  entry: { place: "settings", order: 35, icon: NotebookPen, title: () => t.title },
};
