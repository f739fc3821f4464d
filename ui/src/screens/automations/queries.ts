import { useQuery } from "@tanstack/react-query";

import { api, ok } from "@/api/client";
import type { Schema } from "@/api/types";

export type Overview = Schema["Overview"];

export const ofAutomation = (automation: string) => ({ params: { path: { automation } } });

export const useAutomations = () =>
  useQuery({ queryKey: ["automations"], queryFn: () => ok(api.GET("/v1/automations")) });

/** A run that waits is left out, since its ask is in the Inbox. */
export const useAlerts = () =>
  useQuery({
    queryKey: ["automations", "alerts"],
    queryFn: () => ok(api.GET("/v1/alerts")),
    select: (runs) => runs.filter((run) => run.alert?.about !== "waiting"),
  });
