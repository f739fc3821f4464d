import { ShieldCheck } from "lucide-react";

import type { Screen } from "../registry";
import { PermissionsScreen } from "./PermissionsScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/permissions",
  Component: PermissionsScreen,
  entry: { place: "settings", order: 20, icon: ShieldCheck, title: () => t.title },
};
