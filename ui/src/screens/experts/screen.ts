import { UserRound } from "lucide-react";

import type { Screen } from "../registry";
import { ExpertsScreen } from "./ExpertsScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/experts",
  Component: ExpertsScreen,
  entry: { place: "settings", order: 31, icon: UserRound, title: () => t.title },
};
