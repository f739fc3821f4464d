import { BookOpen } from "lucide-react";

import type { Screen } from "../registry";
import { SkillsScreen } from "./SkillsScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/skills",
  Component: SkillsScreen,
  entry: { place: "settings", order: 30, icon: BookOpen, title: () => t.title },
};
