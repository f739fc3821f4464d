import type { ReactNode } from "react";

/** The frame of an ordinary screen. */
export function Page({
  title,
  lead,
  actions,
  children,
}: {
  title: string;
  lead?: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className="page">
      <div>
        <header>
          <div>
            <h1>{title}</h1>
            {lead && <p>{lead}</p>}
          </div>
          {actions && <div className="row wrap">{actions}</div>}
        </header>
        {children}
      </div>
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="section">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** One line of a `card rows` list: what it is on the left, and its control on the right. */
export function Row({ label, hint, children }: { label: string; hint?: string; children?: ReactNode }) {
  return (
    <div className="wrap">
      <div style={{ flex: "1 1 200px" }}>
        {label}
        {hint && <p className="faint">{hint}</p>}
      </div>
      {children}
    </div>
  );
}
