/** Asks the server how a file looks. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { address, api, ok } from "@/api/client";
import { words } from "@/i18n/words";

import type { ViewerProps } from "../viewers";

export interface Place {
  sheet?: number;
  page?: number;
  as_text?: boolean;
}

/** A key holds the file's URL, which changes when the file does. So nothing here goes stale. */
export const KEPT_BRIEFLY = { staleTime: Infinity, gcTime: 10_000 };

export function useView({ task, path, url }: ViewerProps, place: Place) {
  return useQuery({
    ...KEPT_BRIEFLY,
    queryKey: ["preview", url, place],
    queryFn: () => ok(api.GET("/v1/tasks/{task}/preview", { params: { path: { task }, query: { path, ...place } } })),
    placeholderData: keepPreviousData,
  });
}

export const pictureUrl = ({ task, path, info }: ViewerProps, which: Record<string, string>) =>
  address(`/v1/tasks/${task}/preview/picture`, { path, version: info.modified, ...which });

export async function fetchPackage({ task, path }: ViewerProps, pages = 1) {
  const response = await fetch(address(`/v1/tasks/${task}/preview/package`, { path, pages: String(pages) }));
  if (!response.ok) throw new Error(words.wentWrong);
  return response.arrayBuffer();
}
