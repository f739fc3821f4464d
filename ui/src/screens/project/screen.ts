import type { Screen } from "../registry";
import { ProjectScreen } from "./ProjectScreen";

export const screen: Screen = { path: "/projects/:project", Component: ProjectScreen };
