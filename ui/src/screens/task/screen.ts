import type { Screen } from "../registry";
import { TaskScreen } from "./TaskScreen";

export const screen: Screen = { path: "/tasks/:task", Component: TaskScreen };
