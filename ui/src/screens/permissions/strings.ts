import { strings } from "@/i18n/strings";

export const t = strings({
  title: ["Permissions", "权限"],
  lead: [
    "What Deskhand may do without asking again. None of it covers deleting.",
    "Deskhand 无需再次询问即可执行的操作，均不包括删除。",
  ],
  empty: ["You have given no standing permission", "你还没有授予任何长期权限"],
  emptyWhy: [
    "Choose “Allow for this task” on a card, and it will be listed here for you to take back.",
    "在卡片上选择“本任务内允许”后，权限会列在这里，可随时收回。",
  ],
  revoke: ["Take back", "收回"],
  task: ["Task", "任务"],
  project: ["Project", "项目"],
});
