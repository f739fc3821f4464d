/** While a message is only `/` and a word, the skills that it may mean. The focus stays in the text. */

import "./knowhow.css";

import { type KeyboardEvent, useId, useState } from "react";

import type { Schema } from "@/api/types";

import { descriptionOf, matching, useSkills } from "./queries";
import { t } from "./strings";

export interface SkillScope {
  folder?: string | null;
  persona?: Schema["Persona"] | null;
}

// With a Chinese input method, the slash key types 、.
const TYPING_A_NAME = /^[/／、]([^\s/]*)$/;
const MOST_SHOWN = 50;

const fits = (name: string, pattern: string) =>
  new RegExp(`^${pattern.replace(/[^\p{L}\p{N}*]/gu, ".").replace(/\*+/g, ".*")}$`, "u").test(name);

export function useSkillSuggestions(text: string, write: (text: string) => void, { folder, persona }: SkillScope) {
  const id = useId();
  const [cursor, setCursor] = useState({ text: "", at: 0, dismissed: false });
  const word = TYPING_A_NAME.exec(text)?.[1];
  const { at, dismissed } = cursor.text === text ? cursor : { at: 0, dismissed: false };
  const all = useSkills(folder, word !== undefined).data?.skills ?? [];
  const own = all.filter(({ name }) => persona?.skills?.some((pattern) => fits(name, pattern)) ?? true);
  const shown = word === undefined || dismissed ? [] : matching(own, word).slice(0, MOST_SHOWN);
  const active = shown[at];

  /** Whether the key was meant for the list. */
  const takesKey = (event: KeyboardEvent) => {
    if (!active || event.shiftKey) return false;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const next = (at + step + shown.length) % shown.length;
      setCursor({ text, at: next, dismissed });
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Escape") setCursor({ text, at, dismissed: true });
    else if (event.key === "Enter" || event.key === "Tab") write(`/${active.name} `);
    else return false;
    event.preventDefault();
    return true;
  };
  const list = active && (
    <ul id={id} className="menu suggestions" role="listbox" aria-label={t.skills} tabIndex={0}>
      {shown.map((skill, index) => (
        <li
          key={skill.name}
          id={`${id}-${index}`}
          role="option"
          aria-selected={skill === active}
          data-highlighted={skill === active || undefined}
          onMouseMove={() => setCursor({ text, at: index, dismissed })}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => write(`/${skill.name} `)}
        >
          {`/${skill.name}`}
          <span className="faint clip">{descriptionOf(skill)}</span>
        </li>
      ))}
    </ul>
  );
  const aria = active ? { "aria-controls": id, "aria-activedescendant": `${id}-${at}` } : {};
  return { list, takesKey, aria };
}
