/** The typed client. `ok` turns a refusal into an error whose message can be shown. */

import createClient from "openapi-fetch";

import { inPlainWords } from "@/i18n/problems";
import { words } from "@/i18n/words";

import type { paths } from "./schema";

export const api = createClient<paths>();

export class Refusal extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export async function ok<T>(
  request: Promise<{ data?: T; error?: { detail?: unknown }; response: Response }>,
): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw new Refusal(words.unreachable, 0);
  });
  if (response.ok) return data as T;
  throw new Refusal(typeof error?.detail === "string" ? inPlainWords(error.detail) : words.wentWrong, response.status);
}

export const ofTask = (task: string) => ({ params: { path: { task } } });

export function address(path: keyof paths | `/v1/${string}`, query: Record<string, string | undefined>) {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `${path}?${new URLSearchParams(given)}`;
}
