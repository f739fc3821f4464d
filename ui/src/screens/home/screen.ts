import type { Screen } from "../registry";
import { HomeScreen } from "./HomeScreen";

export const screen: Screen = { path: "/", Component: HomeScreen };
