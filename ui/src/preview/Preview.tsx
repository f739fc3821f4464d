/** One of a task's files, beside the conversation. */

import "./preview.css";

import { useQuery } from "@tanstack/react-query";
import { Download, ExternalLink, FileX, Folder, FolderOpen, X } from "lucide-react";
import { createElement, Suspense } from "react";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import { Button, IconButton } from "@/design/Button";
import { FileIcon } from "@/design/FileIcon";
import { Empty, Skeleton } from "@/design/States";
import { baseName, size } from "@/i18n/format";

import { t } from "./strings";
import { fileUrl, viewerFor } from "./viewers";

export function Preview({ task, path, onClose }: { task: string; path: string; onClose: () => void }) {
  const { data, error } = useQuery({
    queryKey: ["file", task, path],
    queryFn: () => ok(api.GET("/v1/tasks/{task}/file/info", { params: { path: { task }, query: { path } } })),
  });
  const open = useAction((reveal: boolean) =>
    ok(api.POST("/v1/tasks/{task}/file/open", { params: { path: { task }, query: { path, reveal } } })),
  );
  const info = error ? undefined : data;
  const name = info?.name ?? baseName(path);
  const url = fileUrl(task, path, info?.modified);
  return (
    <aside className="preview" aria-label={t.preview}>
      <header className="bar">
        <FileIcon name={name} />
        <h2 className="clip" title={info?.location}>
          {name}
        </h2>
        <span className="faint grow clip">{info && !info.folder && size(info.size)}</span>
        {info?.openable && (
          <Button small icon={ExternalLink} onClick={() => open.mutate(false)}>
            {t.open}
          </Button>
        )}
        {info && <IconButton icon={FolderOpen} label={t.reveal} onClick={() => open.mutate(true)} />}
        {info && !info.folder && (
          <a className="button quiet icon" href={url} download aria-label={t.download} title={t.download}>
            <Download />
          </a>
        )}
        <IconButton icon={X} label={t.close} onClick={onClose} />
      </header>
      <div className="preview-body" tabIndex={0}>
        {error ? (
          <Empty icon={FileX} title={t.missing} text={error.message} />
        ) : !info ? (
          <Skeleton />
        ) : info.folder ? (
          <Empty icon={Folder} title={t.isFolder} text={info.location} />
        ) : (
          <Suspense key={url} fallback={<Skeleton />}>
            {createElement(viewerFor(name), { task, path, info, url })}
          </Suspense>
        )}
      </div>
    </aside>
  );
}
