/** Empty, loading and failed: the states that every list has. */

import { CircleAlert, CloudOff, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import { words } from "@/i18n/words";

import { Button, classes } from "./Button";

export function Empty({
  icon: Icon,
  title,
  text,
  children,
}: {
  icon: LucideIcon;
  title: string;
  text?: string;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      <span className="glyph">
        <Icon />
      </span>
      <h2>{title}</h2>
      {text && <p>{text}</p>}
      {children}
    </div>
  );
}

export function Skeleton() {
  return (
    <div className="skeleton" role="progressbar" aria-label={words.loading}>
      <span />
      <span />
      <span />
    </div>
  );
}

interface Query<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Skeleton />;
  return (
    <Empty icon={CloudOff} title={words.couldNotLoad} text={query.error.message}>
      <Button onClick={() => query.refetch()}>{words.retry}</Button>
    </Empty>
  );
}

export function MorePages({
  query,
}: {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
}) {
  if (!query.hasNextPage) return null;
  return (
    <Button look="quiet" small busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
      {words.showMore}
    </Button>
  );
}

const ICONS = { plain: Info, attention: TriangleAlert, problem: CircleAlert };

export function Note({ tone = "plain", children }: { tone?: keyof typeof ICONS; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <div className={classes("note", tone)} role={tone === "problem" ? "alert" : undefined}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}
