import type { Schema } from "@/api/types";
import { strings } from "@/i18n/strings";

type Kind = Schema["ShownMemoryFile"]["kind"];

export const t = strings({
  title: ["Memory", "记忆"],
  lead: [
    "What each new task is told. These are plain files on this computer, and yours to edit.",
    "每个新任务都会得知这些内容。它们是这台电脑上的普通文件，你可以随意编辑。",
  ],
  everywhere: ["In every task", "所有任务"],
  inFolder: [(name: string) => `In the folder ${name}`, (name: string) => `文件夹“${name}”`],
  otherFolder: ["Another folder", "其他文件夹"],
  edit: [(name: string) => `Edit ${name}`, (name: string) => `编辑${name}`],
  text: ["Text", "内容"],
  used: [
    (percent: number) => `${percent}% of the room for memory is used.`,
    (percent: number) => `记忆空间已用 ${percent}%。`,
  ],
  off: ["Memory is turned off in the settings file.", "配置文件中已关闭记忆。"],
  leftOut: [
    (n: number) => `Too long: tasks are not told ${n} of its lines. Shorten it.`,
    (n: number) => `内容过长，有 ${n} 行不会告知任务，请精简。`,
  ],
  unusable: [(cause: string) => `Not used: ${cause}.`, (cause: string) => `无法使用：${cause}`],
});

export const names: Record<Kind, string> = strings({
  profile: ["About you", "关于你"],
  user: ["Notes", "备忘"],
  user_instructions: ["Standing instructions", "长期指示"],
  workspace: ["Folder notes", "文件夹备忘"],
  workspace_instructions: ["Folder instructions", "文件夹指示"],
  log: ["Daily log", "每日记录"],
});

export const hints: Record<Kind, string> = strings({
  profile: ["Who you are, and how you like things done.", "你是谁，以及你喜欢怎样做事。"],
  user: ["Say “remember that…” in any task, and it is kept here.", "在任务中说“记住……”，内容就会保存在这里。"],
  user_instructions: ["Rules for every task. Only you can change them.", "适用于所有任务的规则，只有你能修改。"],
  workspace: ["Facts about the work in this folder.", "与此文件夹中的工作有关的事实。"],
  workspace_instructions: [
    "The folder’s AGENTS.md. It cannot allow anything.",
    "此文件夹的 AGENTS.md，它不能授予任何权限。",
  ],
  log: ["A line for each task.", "每个任务记一行。"],
});
