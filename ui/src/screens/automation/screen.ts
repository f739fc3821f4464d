import type { Screen } from "../registry";
import { AutomationScreen } from "./AutomationScreen";

export const screen: Screen = { path: "/automations/:automation", Component: AutomationScreen };
