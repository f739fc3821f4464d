import { MessagesSquare } from "lucide-react";

import type { Screen } from "../registry";
import { ChannelsScreen } from "./ChannelsScreen";
import { t } from "./strings";

export const screen: Screen = {
  path: "/channels",
  Component: ChannelsScreen,
  entry: { place: "top", order: 30, icon: MessagesSquare, title: () => t.title },
};
