/** A deck, each slide with its notes. Only the slides near the screen are drawn. */

import { buildPresentation, parseZipLazyMedia, type PresentationData, renderSlide } from "@aiden0z/pptx-renderer";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";

import type { Schema } from "@/api/types";
import { targetOf } from "@/design/links";
import { Skeleton } from "@/design/States";

import type { ViewerProps } from "../viewers";
import { tameLinks } from "./links";
import { shadowOf, Stage, useNear } from "./Stage";
import { t } from "./strings";
import { fetchPackage } from "./view";

interface SlidesProps {
  file: ViewerProps;
  slides: Schema["SlideNotes"][];
  onFailure: () => void;
}

export default function Slides({ file, slides, onFailure }: SlidesProps) {
  const { data: deck, isError } = useQuery({
    queryKey: ["preview", file.url, "slides"],
    queryFn: async () => buildPresentation(await parseZipLazyMedia(await fetchPackage(file)), { lazySlides: true }),
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
  useEffect(() => void (isError && onFailure()), [isError, onFailure]);
  if (!deck) return <Skeleton />;
  return (
    <Stage tools={t.slides(deck.slides.length)}>
      {(width) => (
        <div className="sheaf">
          {deck.slides.map((_, index) => (
            <figure key={index} className="slide" style={{ width }}>
              <Slide deck={deck} index={index} scale={width / deck.width} />
              <figcaption>
                <span className="fixed">{t.slideNumber(index + 1)}</span>
                {slides[index]?.hidden && <span className="tag">{t.hidden}</span>}
                <span className="notes">{slides[index]?.notes}</span>
              </figcaption>
            </figure>
          ))}
        </div>
      )}
    </Stage>
  );
}

function Slide({ deck, index, scale }: { deck: PresentationData; index: number; scale: number }) {
  const paper = useRef<HTMLDivElement>(null);
  const host = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);
  const near = useNear(paper);
  useEffect(() => {
    if (!near) return;
    const shadow = shadowOf(host.current!);
    const onNavigate = ({ slideIndex, url = "" }: { slideIndex?: number; url?: string }) => {
      if (slideIndex !== undefined) paper.current?.closest(".sheaf")?.children[slideIndex]?.scrollIntoView();
      else if (targetOf(url).kind === "web") open(url, "_blank", "noreferrer");
    };
    try {
      const drawn = renderSlide(deck, deck.slides[index]!, { pdfjs: false, onNavigate });
      tameLinks(drawn.element, () => "#");
      shadow.replaceChildren(drawn.element);
      return () => {
        drawn.dispose();
        shadow.replaceChildren();
      };
    } catch {
      setFailed(true);
    }
  }, [near, deck, index]);
  return (
    <div className="paper" ref={paper} style={{ height: deck.height * scale }}>
      {failed && <p className="not-drawn">{t.notDrawn}</p>}
      <div ref={host} className="slide-canvas" style={{ width: deck.width, height: deck.height, scale }} />
    </div>
  );
}
