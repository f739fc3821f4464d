import { ArrowUpRight, CheckCheck } from "lucide-react";
import { Link } from "wouter";

import { useInbox, useTask } from "@/api/queries";
import type { Ask } from "@/api/types";
import { AskCard } from "@/asks/AskCard";
import { Page } from "@/design/Page";
import { Empty, Loaded } from "@/design/States";
import { Alerts } from "@/screens/automations/Alerts";

import { t } from "./strings";

export function InboxScreen() {
  return (
    <Page title={t.title} lead={t.lead}>
      <Alerts />
      <Loaded query={useInbox()}>
        {(asks) =>
          asks.length ? (
            asks.map((ask) => <Waiting key={ask.id} ask={ask} />)
          ) : (
            <Empty icon={CheckCheck} title={t.empty} text={t.emptyWhy} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Waiting({ ask }: { ask: Ask }) {
  const asker = useTask(ask.task).data;
  const task = useTask(asker?.lead ?? ask.task).data;
  return (
    <div className="section">
      <div>
        {task && (
          <Link className="button quiet small" href={`/tasks/${task.id}`}>
            <span className="clip">{task.title}</span>
            <ArrowUpRight />
          </Link>
        )}
      </div>
      <AskCard ask={ask} from={asker?.lead && asker.title} inProject={Boolean(task?.project)} />
    </div>
  );
}

export function WaitingCount() {
  const count = useInbox().data?.length;
  return count ? <span className="tag attention">{count}</span> : null;
}
