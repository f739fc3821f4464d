import type { Screen } from "../registry";
import { TasksScreen } from "./TasksScreen";

export const screen: Screen = { path: "/tasks", Component: TasksScreen };
