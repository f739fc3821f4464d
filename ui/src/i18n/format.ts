/** Dates, sizes and amounts, as the reader's language writes them. */

import { currentLanguage } from "./strings";

export function locale() {
  if (currentLanguage() === "zh") return "zh-CN";
  const own = globalThis.navigator?.language ?? "";
  return /^en(-[A-Z]{2})?$/.test(own) ? own : "en";
}

export const time = (at: string) => new Date(at).toLocaleTimeString(locale(), { timeStyle: "short" });

export function day(at: string) {
  const date = new Date(at);
  const ago = Math.round((new Date().setHours(0, 0, 0, 0) - new Date(at).setHours(0, 0, 0, 0)) / 86_400_000);
  if (ago === 0 || ago === 1)
    return sentence(new Intl.RelativeTimeFormat(locale(), { numeric: "auto" }).format(-ago, "day"));
  return date.toLocaleDateString(locale(), { dateStyle: "medium" });
}

export const moment = (at: string) => `${day(at)} ${time(at)}`;

export function size(bytes: number) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toLocaleString(locale(), { maximumFractionDigits: 1 })} ${["B", "kB", "MB", "GB"][power]}`;
}

export const compact = (count: number) => count.toLocaleString(locale(), { notation: "compact" });

export const dollars = (amount: number) =>
  amount.toLocaleString(locale(), { style: "currency", currency: "USD", maximumFractionDigits: amount < 0.01 ? 4 : 2 });

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** The last part of a path of any system. */
export const baseName = (path: string) =>
  path
    .replace(/^(attachment|scratch|output):/, "")
    .split(/[\\/]/)
    .filter(Boolean)
    .at(-1) ?? path;
