/** Pages that the server draws. Only those near the screen are asked for. */

import { useQuery } from "@tanstack/react-query";
import { type ComponentProps, useRef, useState } from "react";

import { api, ok } from "@/api/client";
import type { Schema } from "@/api/types";
import { useSettled } from "@/design/Fields";

import type { ViewerProps } from "../viewers";
import { Pager, Stage, useNear } from "./Stage";
import { t } from "./strings";
import { KEPT_BRIEFLY, pictureUrl } from "./view";

const pixels = (width: number) =>
  String(Math.min(Math.ceil((width * Math.max(devicePixelRatio, 1.5)) / 400) * 400, 4000));

export function Pdf({ file, sizes }: { file: ViewerProps; sizes: Schema["PageSize"][] }) {
  const list = useRef<HTMLDivElement>(null);
  const [page, setPage] = useState(1);
  const widest = sizes.reduce((most, { width }) => Math.max(most, width), 1);
  const go = (wanted: number) => {
    list.current?.children[wanted - 1]?.scrollIntoView({ block: "start" });
    setPage(wanted);
  };
  const pager = sizes.length > 1 ? <Pager page={page} pages={sizes.length} onPage={go} /> : t.pages(sizes.length);
  return (
    <Stage tools={pager} onScroll={(stage) => setPage(pageAt(stage, list.current!))}>
      {(room) => (
        <div className="sheaf" ref={list}>
          {sizes.map(({ width, height }, index) => (
            <PdfPage
              key={index}
              file={file}
              page={index + 1}
              width={(room * width) / widest}
              height={(room * height) / widest}
            />
          ))}
        </div>
      )}
    </Stage>
  );
}

function pageAt(stage: HTMLElement, list: HTMLElement) {
  const pages = [...list.children] as HTMLElement[];
  const atEnd = stage.scrollTop + stage.clientHeight >= stage.scrollHeight - 1;
  return atEnd ? pages.length : pages.findIndex((page) => page.offsetTop + page.offsetHeight / 2 > stage.scrollTop) + 1;
}

interface PageProps {
  file: ViewerProps;
  page: number;
  width: number;
  height: number;
}

function PdfPage(props: PageProps) {
  const paper = useRef<HTMLDivElement>(null);
  // Settled, so that pages which only fly past are not drawn.
  const near = useSettled(useNear(paper));
  return (
    <div className="paper" ref={paper} style={{ width: props.width, height: props.height }}>
      {near && <DrawnPage {...props} />}
    </div>
  );
}

function DrawnPage({ file, page, width, height }: PageProps) {
  const { task, path, url } = file;
  const { data: runs = [] } = useQuery({
    ...KEPT_BRIEFLY,
    queryKey: ["preview", url, "text", page],
    queryFn: () => ok(api.GET("/v1/tasks/{task}/preview/text", { params: { path: { task }, query: { path, page } } })),
  });
  return (
    <>
      <Drawn src={pictureUrl(file, { page: String(page), width: pixels(width) })} alt={t.pageNumber(page)} />
      <svg className="selectable" viewBox={`0 0 ${width} ${height}`}>
        {runs.map((run, index) => (
          <text
            key={index}
            x={run.left * width}
            y={(run.top + run.height * 0.85) * height}
            fontSize={run.height * height}
            textLength={run.width * width}
            lengthAdjust="spacingAndGlyphs"
          >
            {run.text}
          </text>
        ))}
      </svg>
    </>
  );
}

/** The frames of a TIFF, as scanners and faxes save them. */
export function Frames({ file, frames }: { file: ViewerProps; frames: number }) {
  const [page, setPage] = useState(1);
  return (
    <Stage tools={<Pager page={page} pages={frames} onPage={setPage} />}>
      {(width) => (
        <div className="sheaf">
          <div className="paper" style={{ width }}>
            <Drawn src={pictureUrl(file, { page: String(page), width: pixels(width) })} alt={t.pageNumber(page)} />
          </div>
        </div>
      )}
    </Stage>
  );
}

export function Drawn({ src, alt }: Pick<ComponentProps<"img">, "src" | "alt">) {
  const [failed, setFailed] = useState<string>();
  if (failed === src) return <p className="not-drawn">{[alt, t.notDrawn].filter(Boolean).join("\n")}</p>;
  return <img src={src} alt={alt} draggable={false} onError={() => setFailed(src)} />;
}
