/** What the viewers share: a desk on which pages fit the pane, and the controls above it. */

import { ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";

import { IconButton } from "@/design/Button";

import { t } from "./strings";

const MARGINS = 32;
const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3];

interface StageProps {
  tools: ReactNode;
  onScroll?: (stage: HTMLElement) => void;
  /** Takes the width that a page should have. */
  children: (width: number) => ReactNode;
}

export function Stage({ tools, onScroll, children }: StageProps) {
  const desk = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  const [step, setStep] = useState(ZOOMS.indexOf(1));
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(Math.floor(entry!.contentRect.width)));
    observer.observe(desk.current!);
    return () => observer.disconnect();
  }, []);
  return (
    <>
      <div className="viewer-tools">
        {tools}
        <span className="grow" />
        <IconButton icon={ZoomOut} label={t.zoomOut} disabled={!step} onClick={() => setStep(step - 1)} />
        <IconButton icon={ZoomIn} label={t.zoomIn} disabled={!ZOOMS[step + 1]} onClick={() => setStep(step + 1)} />
      </div>
      <div className="stage" ref={desk} tabIndex={0} onScroll={(event) => onScroll?.(event.currentTarget)}>
        {room > MARGINS && children((room - MARGINS) * ZOOMS[step]!)}
      </div>
    </>
  );
}

/** Whether the element is on the stage's screen, or within a screen of it. */
export function useNear(element: RefObject<HTMLElement | null>) {
  const [near, setNear] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setNear(entries.at(-1)!.isIntersecting), {
      root: element.current!.closest(".stage"),
      rootMargin: "100% 0px",
    });
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [element]);
  return near;
}

/** A document's styles and ours do not reach each other there. The stage keeps it from covering the app. */
export const shadowOf = (host: HTMLElement) => host.shadowRoot ?? host.attachShadow({ mode: "open" });

export function Pager({ page, pages, onPage }: { page: number; pages: number; onPage: (page: number) => void }) {
  if (pages < 2) return null;
  const go = (field: HTMLInputElement) => {
    const wanted = Math.min(Math.max(Math.round(field.valueAsNumber) || page, 1), pages);
    field.value = String(wanted);
    if (wanted !== page) onPage(wanted);
  };
  return (
    <div className="pager">
      <IconButton icon={ChevronLeft} label={t.previous} disabled={page <= 1} onClick={() => onPage(page - 1)} />
      <input
        key={page}
        className="input"
        type="number"
        aria-label={t.page}
        defaultValue={page}
        onBlur={(event) => go(event.target)}
        onKeyDown={(event) => event.key === "Enter" && go(event.currentTarget)}
      />
      {t.of(pages)}
      <IconButton icon={ChevronRight} label={t.next} disabled={page >= pages} onClick={() => onPage(page + 1)} />
    </div>
  );
}
