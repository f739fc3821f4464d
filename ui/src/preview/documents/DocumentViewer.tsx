/** Any file that the server looks into first. Each kind's library is loaded when that kind is met. */

import "./documents.css";

import { FileLock, FileWarning, FileX } from "lucide-react";
import { lazy, useCallback, useState } from "react";

import type { Schema } from "@/api/types";
import { Empty, Loaded } from "@/design/States";

import { NoPreview, PictureViewer } from "../PlainViewers";
import { t as pane } from "../strings";
import type { ViewerProps } from "../viewers";
import { Frames, Pdf } from "./Pages";
import { Sheet } from "./Sheet";
import { t } from "./strings";
import { Text } from "./Text";
import { type Place, useView } from "./view";

const Word = lazy(() => import("./Word"));
const Slides = lazy(() => import("./Slides"));

export default function DocumentViewer(file: ViewerProps) {
  const [place, setPlace] = useState<Place>({});
  const fallBack = useCallback(() => setPlace({ as_text: true }), []);
  return (
    <Loaded query={useView(file, place)}>
      {(view) => {
        switch (view.kind) {
          case "refused":
            return <Refused reason={view.reason} />;
          case "word":
            return <Word file={file} pages={view.pages} onFailure={fallBack} />;
          case "slides":
            return <Slides file={file} slides={view.slides} onFailure={fallBack} />;
          case "sheet":
            return <Sheet file={file} view={view} onMove={setPlace} />;
          case "pdf":
            return <Pdf file={file} sizes={view.sizes} />;
          case "picture":
            return view.frames ? <Frames file={file} frames={view.frames} /> : <PictureViewer {...file} />;
          case "text":
            return (
              <Text file={file} view={view} page={place.page ?? 1} onPage={(page) => setPlace({ ...place, page })} />
            );
        }
      }}
    </Loaded>
  );
}

function Refused({ reason }: Pick<Schema["Refused"], "reason">) {
  switch (reason) {
    case "protected":
      return <Empty icon={FileLock} title={t.protected} text={t.protectedWhy} />;
    case "damaged":
      return <Empty icon={FileX} title={t.damaged} text={t.damagedWhy} />;
    case "too_large":
      return <Empty icon={FileWarning} title={t.tooLarge} text={pane.openInstead} />;
    case "unsupported":
      return <NoPreview />;
  }
}
