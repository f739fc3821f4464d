import { X } from "lucide-react";

import { Cell, useCell } from "@/cell";
import { words } from "@/i18n/words";

import { IconButton } from "./Button";

interface Toast {
  text: string;
  tone: "plain" | "problem";
}

const toasts = new Cell<Toast[]>([]);
const dismiss = (gone: Toast) => toasts.set(toasts.get().filter((shown) => shown !== gone));

export function toast(text: string, tone: Toast["tone"] = "plain") {
  const added = { text, tone };
  toasts.set([...toasts.get().filter((shown) => shown.text !== text), added]);
  setTimeout(() => dismiss(added), tone === "problem" ? 12_000 : 3_000);
}

export function Toasts() {
  return (
    <div className="toasts" aria-live="polite">
      {useCell(toasts).map((shown) => (
        <div key={shown.text} className={`note ${shown.tone}`}>
          {shown.text}
          <IconButton icon={X} label={words.close} onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  );
}
