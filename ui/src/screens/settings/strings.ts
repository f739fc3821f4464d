import { strings } from "@/i18n/strings";

export const t = strings({
  title: ["Settings", "设置"],
  general: ["General", "通用"],
  appearance: ["This window", "界面"],
  language: ["Language", "语言"],
  english: ["English", "English"],
  chinese: ["简体中文", "简体中文"],
  theme: ["Theme", "主题"],
  system: ["Automatic", "跟随系统"],
  light: ["Light", "浅色"],
  dark: ["Dark", "深色"],
  notifications: ["Notifications", "通知"],
  notificationsHint: ["When a task needs you and you are looking elsewhere.", "当任务需要你、而你正在别处时提醒你。"],
  turnOn: ["Turn on", "开启"],
  granted: ["On", "已开启"],
  denied: ["Blocked by the browser", "已被浏览器禁止"],
  newTasks: ["New tasks", "新任务"],
  model: ["Model", "模型"],
  mode: ["How much it does unasked", "自主程度"],
  limits: ["Limits", "限额"],
  max_cost: ["Spending on one task", "单个任务的花费上限"],
  max_monthly_cost: ["Spending in a month", "每月花费上限"],
  max_steps: ["Steps in one go", "单轮最多步数"],
  undo_days: ["Days that a change can be undone", "改动可撤销的天数"],
  dollars: ["In US dollars.", "单位为美元。"],
  noLimit: ["No limit", "不限"],
  saved: ["Saved", "已保存"],
  about: ["This computer", "本机"],
  protection: ["How commands are contained", "命令的隔离方式"],
  file: ["More settings", "更多设置"],
  version: ["Version", "版本"],
});

export const protections = strings({
  staged: [
    "Commands run on a copy of your folders, so you see their changes before they are real.",
    "命令先在文件夹的副本上运行，改动生效前你就能看到。",
  ],
  confined: [
    "Commands reach only the task's folders. One that changes files asks first, and a checkpoint is kept for undo.",
    "命令只能访问任务的文件夹。会改动文件的命令先询问你，并保留检查点以便撤销。",
  ],
  none: [
    "Commands are not contained here, so each one asks first. A checkpoint of the task's folders is kept for undo.",
    "本机无法隔离命令，因此每条命令都会先询问你，并为任务的文件夹保留检查点以便撤销。",
  ],
});
