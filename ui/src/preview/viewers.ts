/** Which viewer shows which file. The first match wins; a file that none matches is tried as text. */

import type { ComponentType } from "react";

import { address } from "@/api/client";
import type { Schema } from "@/api/types";

import { MarkdownViewer, PictureViewer, TextViewer } from "./PlainViewers";

export interface ViewerProps {
  task: string;
  path: string;
  info: Schema["FileInfo"];
  /** Of the file's bytes. It changes when the file does. */
  url: string;
}

const VIEWERS: [RegExp, ComponentType<ViewerProps>][] = [
  [/\.(md|markdown)$/i, MarkdownViewer],
  [/\.(png|jpe?g|gif|webp|avif|bmp|svg)$/i, PictureViewer],
];

export const viewerFor = (name: string) => VIEWERS.find(([pattern]) => pattern.test(name))?.[1] ?? TextViewer;

export const fileUrl = (task: string, path: string, version?: string) =>
  address(`/v1/tasks/${task}/file`, { path, version });
