/** A Word document, with its tracked changes in place and each comment under its paragraph. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState } from "react";

import { Button, IconButton } from "@/design/Button";
import { Segments } from "@/design/Fields";
import { Skeleton } from "@/design/States";
import { words } from "@/i18n/words";

import type { ViewerProps } from "../viewers";
import { shadowOf, Stage } from "./Stage";
import { t } from "./strings";
import { fetchPackage } from "./view";
import { drawWord, type WordDrawing } from "./wordDrawing";

export default function Word({ file, pages, onFailure }: { file: ViewerProps; pages: number; onFailure: () => void }) {
  const [shown, setShown] = useState(1);
  const [look, setLook] = useState<"markup" | "final">("markup");
  const visited = useRef(-1);
  const { data, isError, isFetching } = useQuery({
    queryKey: ["preview", file.url, "word", shown],
    queryFn: async () => drawWord(await fetchPackage(file, shown)),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
  useEffect(() => void (isError && onFailure()), [isError, onFailure]);
  if (!data) return <Skeleton />;

  const { marks, changes, comments } = data;
  const visitNext = () => marks[++visited.current % marks.length]!.scrollIntoView({ block: "center" });
  const tools = marks.length > 0 && (
    <>
      <Segments label={t.show} options={{ markup: t.markup, final: t.final }} value={look} onChange={setLook} />
      <span className="clip">
        {[changes && t.changes(changes), comments && t.comments(comments)].filter(Boolean).join(" · ")}
      </span>
      {look === "markup" && <IconButton icon={ArrowDown} label={t.nextMark} onClick={visitNext} />}
    </>
  );
  return (
    <Stage tools={tools}>
      {(width) => (
        <div className="sheaf">
          <Mounted drawing={data} look={look} zoom={width / data.width} />
          {(shown < pages || isFetching) && (
            <Button busy={isFetching} onClick={() => setShown(shown + 1)}>
              {words.showMore}
            </Button>
          )}
        </div>
      )}
    </Stage>
  );
}

function Mounted({ drawing, look, zoom }: { drawing: WordDrawing; look: string; zoom: number }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    shadowOf(host.current!).replaceChildren(drawing.root);
    drawing.highlight();
  }, [drawing]);
  return <div ref={host} className="word" data-look={look} style={{ zoom }} />;
}
