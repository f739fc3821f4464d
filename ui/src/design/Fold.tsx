import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

import { classes } from "./Button";

/** Its content is drawn only while it is open, so a long list of them stays cheap. */
export function Fold({
  summary,
  startOpen = false,
  className,
  children,
}: {
  summary: ReactNode;
  startOpen?: boolean;
  className?: string;
  children: ReactNode;
}) {
  const [open, setOpen] = useState(startOpen);
  return (
    <details
      className={classes("fold", className)}
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary>
        {summary}
        <ChevronRight className="chevron" />
      </summary>
      {open && children}
    </details>
  );
}
