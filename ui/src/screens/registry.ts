/** Every `screens/NAME/screen.ts` is a screen. Nothing else needs to know of it. */

import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";

export interface Screen {
  /** A wouter pattern, such as `/tasks/:task`. */
  path: string;
  Component: ComponentType;
  /** Without it, only links lead to the screen. */
  entry?: {
    /** The top or the foot of the sidebar, or a tab beside Settings. */
    place: "top" | "foot" | "settings";
    order: number;
    icon: LucideIcon;
    title: () => string;
    Badge?: ComponentType;
  };
}

export const screens = Object.values(import.meta.glob<Screen>("./*/screen.ts", { eager: true, import: "screen" }));

export const entriesAt = (place: NonNullable<Screen["entry"]>["place"]) =>
  screens
    .flatMap(({ path, entry }) => (entry?.place === place ? [{ path, ...entry }] : []))
    .sort((a, b) => a.order - b.order);
