import { useQuery } from "@tanstack/react-query";

import { api, ok } from "@/api/client";
import type { Schema } from "@/api/types";
import { currentLanguage } from "@/i18n/strings";

export type Kind = Schema["OfferedItem"]["kind"];
export type Entry = Schema["Skill"] | Schema["Expert"] | Schema["Plugin"];

export const DEFAULT_EXPERT = "coworker";

/** Without a folder, those of the server's own. */
export const useSkills = (cwd?: string | null, enabled = true) =>
  useQuery({
    queryKey: ["know-how", "skills", cwd],
    queryFn: () => ok(api.GET("/v1/skills", { params: { query: { cwd: cwd ?? undefined } } })),
    enabled,
  });

export const useExperts = () =>
  useQuery({ queryKey: ["know-how", "experts"], queryFn: () => ok(api.GET("/v1/experts")) });

export const usePlugins = () =>
  useQuery({ queryKey: ["know-how", "plugins"], queryFn: () => ok(api.GET("/v1/plugins")) });

export const titleOf = (entry: Entry) => (currentLanguage() === "zh" && entry.title_zh) || entry.title;

export const descriptionOf = (entry: Entry) =>
  (currentLanguage() === "zh" && entry.description_zh) || entry.description;

/** Those that mention the words, in either language. A name that begins with them comes first. */
export function matching<T extends Schema["Skill"]>(skills: T[], words: string): T[] {
  const wanted = words.trim().toLowerCase();
  const about = (each: T) =>
    [each.name, each.title, each.title_zh, descriptionOf(each), ...each.triggers].join("\n").toLowerCase();
  const begins = (each: T) => Number(each.name.startsWith(wanted));
  return skills.filter((each) => about(each).includes(wanted)).sort((a, b) => begins(b) - begins(a));
}
