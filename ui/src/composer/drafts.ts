/** What was typed and attached but not sent. It outlives a change of screen, a reload and a restart. */

import { api, ok, Refusal } from "@/api/client";
import type { Schema } from "@/api/types";
import { Cell, storedCell } from "@/cell";
import { toast } from "@/design/toast";
import { size } from "@/i18n/format";

import { t } from "./strings";

interface Content {
  text: string;
  uploads: Schema["Upload"][];
}

const EMPTY: Content = { text: "", uploads: [] };

export const upload = (file: File) =>
  ok(
    api.POST("/v1/uploads", {
      params: { query: { name: file.name } },
      headers: { "Content-Type": "application/octet-stream" },
      body: "",
      bodySerializer: () => file,
    }),
  );

export class Draft {
  readonly content: Cell<Content>;
  readonly arriving = new Cell<File[]>([]);

  constructor(key: string) {
    this.content = storedCell(`draft.${key}`, EMPTY);
  }

  change(changes: Partial<Content>) {
    const content = { ...this.content.get(), ...changes };
    this.content.set(content.text || content.uploads.length ? content : EMPTY);
  }

  /** Keeps whatever was added while the message was on its way. */
  drop(sent: Content) {
    const { text, uploads } = this.content.get();
    this.change({
      text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text,
      uploads: uploads.filter((upload) => !sent.uploads.includes(upload)),
    });
  }

  /** Each file either arrives or is named in a message. */
  async attach(file: File, maxBytes: number) {
    if (file.size > maxBytes) return toast(t.tooLarge(file.name, size(maxBytes)), "problem");
    this.arriving.set([...this.arriving.get(), file]);
    try {
      const arrived = await upload(file);
      this.change({ uploads: [...this.content.get().uploads, arrived] });
    } catch (error) {
      toast(error instanceof Refusal && error.status ? error.message : t.unreadable(file.name), "problem");
    } finally {
      this.arriving.set(this.arriving.get().filter((other) => other !== file));
    }
  }
}

const drafts = new Map<string, Draft>();

export function draftFor(key: string): Draft {
  if (!drafts.has(key)) drafts.set(key, new Draft(key));
  return drafts.get(key)!;
}
