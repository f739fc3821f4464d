import type { Screen } from "../registry";
import { WelcomeScreen } from "./WelcomeScreen";

export const screen: Screen = { path: "/welcome", Component: WelcomeScreen };
