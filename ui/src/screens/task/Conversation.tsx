/** The scrolling conversation. It draws only its latest part, and follows new work unless the reader has scrolled up. */

import { ArrowDown } from "lucide-react";
import { useCallback, useDeferredValue, useEffect, useLayoutEffect, useRef, useState } from "react";

import { feed } from "@/api/feed";
import type { TaskSummary } from "@/api/types";
import { AskCard } from "@/asks/AskCard";
import { useCell } from "@/cell";
import { isScripted } from "@/composer/Pickers";
import { Button, IconButton } from "@/design/Button";
import { Markdown } from "@/design/Markdown";
import { Note } from "@/design/States";
import { moment } from "@/i18n/format";
import { statuses } from "@/i18n/words";

import { ItemView } from "./Items";
import { t } from "./strings";
import { Role } from "./Team";
import type { Transcript } from "./transcript";
import { Thought } from "./Work";

const PAGE = 40;
const NEAR = 60;

const isAtEnd = (view: HTMLElement) => view.scrollHeight - view.scrollTop - view.clientHeight < NEAR;

export function Conversation({
  task,
  transcript,
  onResume,
}: {
  task: TaskSummary;
  transcript: Transcript;
  onResume?: () => void;
}) {
  const { items, status, asks, sleep } = transcript;
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const fromBottom = useRef(0);
  const [start, setStart] = useState(() => Math.max(0, items.length - PAGE));
  const [away, setAway] = useState(false);
  const lastMessage = items.findLast((item) => item.kind === "user")?.key;
  const lastEnding = items.findLast((item) => item.kind === "ending");
  const running = status === "running" ? transcript.currentCall : undefined;

  const follow = useCallback(() => {
    const view = scroller.current!;
    // A card that is taller than the window is shown from its headline down.
    const card = view.querySelector<HTMLElement>(".ask");
    view.scrollTop = card ? card.offsetTop - 16 : view.scrollHeight;
    lastTop.current = view.scrollTop;
    following.current = true;
    setAway(false);
  }, []);
  const showEarlier = () => {
    fromBottom.current = scroller.current!.scrollHeight - scroller.current!.scrollTop;
    setStart(Math.max(0, start - PAGE));
  };
  const onScroll = () => {
    const { scrollTop } = scroller.current!;
    const atEnd = isAtEnd(scroller.current!);
    if (atEnd || scrollTop < lastTop.current) following.current = atEnd;
    lastTop.current = scrollTop;
    setAway(!following.current);
    if (start > 0 && scrollTop < 10 * NEAR && !following.current) showEarlier();
  };

  useLayoutEffect(follow, [follow, lastMessage]);
  useLayoutEffect(() => {
    if (fromBottom.current) scroller.current!.scrollTop = scroller.current!.scrollHeight - fromBottom.current;
  }, [start]);
  useEffect(() => {
    const view = scroller.current!;
    const observer = new ResizeObserver(() => {
      if (following.current || isAtEnd(view)) follow();
      else setAway(true);
    });
    [view, view.firstElementChild!].forEach((element) => observer.observe(element));
    return () => observer.disconnect();
  }, [follow]);

  return (
    <div className="conversation">
      <div
        ref={scroller}
        className="scroller"
        role="region"
        aria-label={t.conversation}
        tabIndex={0}
        onScroll={onScroll}
        onClick={(event) => (event.target as Element).closest("summary") && (following.current = false)}
      >
        <div className="thread">
          {isScripted(task.setup.model) && <Note>{t.scripted}</Note>}
          {start > 0 && (
            <Button look="quiet" small onClick={showEarlier}>
              {t.earlier}
            </Button>
          )}
          {items.slice(start).map((item) => (
            <ItemView
              key={item.key}
              item={item}
              checks={transcript.checks}
              running={running}
              onResume={item === lastEnding && (status === "failed" || status === "stopped") ? onResume : undefined}
            />
          ))}
          {status === "running" && <Live task={task.id} stopping={transcript.stopping} />}
          {sleep && <Note>{t.asleep(moment(sleep.until))}</Note>}
          {asks.map(({ ask, from }, index) => (
            <AskCard
              key={ask.id}
              ask={ask}
              from={
                from && (
                  <>
                    <Role member={from} /> · {from.assignment.goal}
                  </>
                )
              }
              inProject={task.project !== null}
              takesFocus={index === 0}
            />
          ))}
        </div>
      </div>
      {away && <IconButton className="to-latest" icon={ArrowDown} label={t.latest} onClick={follow} />}
    </div>
  );
}

function Live({ task, stopping }: { task: string; stopping: boolean }) {
  const { text: latest, reasoning, output } = useCell(feed.streaming(task));
  // Drawing Markdown may lag behind the stream, but must not outlast it: the stored reply is then on screen.
  const drawn = useDeferredValue(latest);
  const text = latest && drawn;
  return (
    <>
      {reasoning && (
        <div className="work">
          <Thought label={t.thinking} text={reasoning} />
        </div>
      )}
      {text && <Markdown text={text} />}
      {output && <pre className="well">{output.trimEnd().split("\n").slice(-8).join("\n")}</pre>}
      <p className="row faint working">
        <span className="dot running" />
        {stopping ? t.stopping : statuses.running}…
      </p>
    </>
  );
}
