import { strings } from "@/i18n/strings";

export const t = strings({
  title: ["All tasks", "全部任务"],
  current: ["Current", "当前"],
  archived: ["Archived", "已归档"],
  none: ["No tasks yet", "还没有任务"],
  noneArchived: ["Nothing is archived", "没有已归档的任务"],
  actions: [(title: string) => `Actions for ${title}`, (title: string) => `“${title}”的操作`],
  rename: ["Rename", "重命名"],
  name: ["Name", "名称"],
  pin: ["Pin", "置顶"],
  unpin: ["Unpin", "取消置顶"],
  archive: ["Archive", "归档"],
  unarchive: ["Take out of the archive", "取消归档"],
  exportText: ["Export the conversation", "导出对话"],
  exportLog: ["Export the full log", "导出完整日志"],
  deleteTitle: ["Delete this task?", "删除此任务？"],
  deleteWhy: [
    (title: string) =>
      `“${title}” will be gone for good, and its changes can no longer be undone. Your files stay as they are.`,
    (title: string) => `“${title}”将被永久删除，其改动也无法再撤销。你的文件保持不变。`,
  ],
});
