/** A changeset in the reader's language, from its lines. */

import type { ChangeLine } from "@/api/types";
import { baseName, sentence } from "@/i18n/format";

import { pastVerbs, t, verbs } from "./strings";

export function summarise(lines: readonly ChangeLine[], tense: "would" | "did"): string {
  const verb = tense === "did" ? pastVerbs : verbs;
  const phrases = (["create", "modify", "move", "delete"] as const).flatMap((kind) => {
    const ofKind = lines.filter((line) => line.kind === kind);
    if (!ofKind.length) return [];
    return `${verb[kind]} ${lines.length === 1 ? baseName(ofKind[0]!.source ?? ofKind[0]!.path) : counted(ofKind)}`;
  });
  const overwritten = lines.filter((line) => line.kind === "move" && line.loses_content).length;
  if (overwritten) phrases.push((tense === "did" ? t.overwrote : t.overwrites)(overwritten));
  return phrases.length ? sentence(t.series(phrases)) : t.onlyScratch;
}

function counted(lines: readonly ChangeLine[]) {
  const folders = lines.filter((line) => line.folder).length;
  const files = lines.length - folders;
  if (files && folders) return t.both(t.files(files), t.folders(folders));
  return folders ? t.folders(folders) : t.files(files);
}
