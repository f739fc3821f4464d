import { useLocation } from "wouter";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Schema } from "@/api/types";

/** Tries a model out, makes it the default, and goes on to a new task. */
export function useConnect({ quiet = false } = {}) {
  const [, navigate] = useLocation();
  return useAction((body: Schema["Connection"]) => ok(api.POST("/v1/setup/connect", { body })), {
    quiet,
    refreshes: ["session", "setup", "settings"],
    then: () => navigate("/"),
  });
}
