import type { Schema } from "@/api/types";

export type Provider = Schema["ShownProvider"];
export type Job = keyof Schema["ModelChoices"];

/** What a change to a provider or a choice makes stale. */
export const STALE = ["models", "setup", "settings", "session"];

export const providerOf = (model?: string | null) => model?.split(":")[0]!.toLowerCase();

/** Whether the user has done anything to it: given it a key or a setting, or chosen one of its models. */
export const isConnected = (provider: Provider, choices: Schema["ModelChoices"]) =>
  provider.custom ||
  provider.key_source !== null ||
  Object.values(provider.reach).some((setting) => setting !== null) ||
  Object.values(choices).some((model) => providerOf(model) === provider.name);
