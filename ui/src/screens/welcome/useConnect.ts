import { useLocation, useSearchParams } from "wouter";

import { api, ofTask, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Schema } from "@/api/types";

/** Makes a model the default, by way of `adopt`. A task that came here for one then takes it, and goes on. */
function useAdoption<Choice extends { model: string }>(adopt: (choice: Choice) => Promise<unknown>, quiet = false) {
  const [, navigate] = useLocation();
  const task = useSearchParams()[0].get("task");
  return useAction(
    async (choice: Choice) => {
      await adopt(choice);
      if (!task) return;
      await ok(api.PATCH("/v1/tasks/{task}", { ...ofTask(task), body: { model: choice.model } }));
      await ok(api.POST("/v1/tasks/{task}/resume", ofTask(task)));
    },
    { quiet, refreshes: ["session", "setup", "settings"], then: () => navigate(task ? `/tasks/${task}` : "/") },
  );
}

/** Tries the model out first. */
export const useConnect = ({ quiet = false } = {}) =>
  useAdoption((body: Schema["Connection"]) => ok(api.POST("/v1/setup/connect", { body })), quiet);

export const useUntried = () => useAdoption((body: { model: string }) => ok(api.PATCH("/v1/settings", { body })));
