import { strings } from "@/i18n/strings";

export const t = strings({
  title: ["Inbox", "待处理"],
  lead: ["Everything that waits for you, from every task.", "所有任务中等你处理的事项。"],
  empty: ["Nothing needs you", "没有需要你处理的事"],
  emptyWhy: [
    "When a task needs an approval or an answer, it waits here for as long as you like.",
    "任务需要批准或回答时，会一直在这里等你。",
  ],
});
