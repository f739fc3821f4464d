import { useState } from "react";

import { Segments } from "@/design/Fields";
import { Page } from "@/design/Page";

import { t } from "./strings";
import { TaskList } from "./TaskList";

export function TasksScreen() {
  const [shelf, setShelf] = useState<"current" | "archived">("current");
  return (
    <Page
      title={t.title}
      actions={
        <Segments
          label={t.title}
          options={{ current: t.current, archived: t.archived }}
          value={shelf}
          onChange={setShelf}
        />
      }
    >
      <TaskList archived={shelf === "archived"} />
    </Page>
  );
}
