import { strings } from "@/i18n/strings";

export const t = strings({
  create: ["New project", "新建项目"],
  edit: ["Edit the project", "编辑项目"],
  about: [
    "A project gives all its tasks the same folders, instructions and permissions.",
    "项目中的所有任务共用同一组文件夹、指示和权限。",
  ],
  name: ["Name", "名称"],
  folders: ["Folders", "文件夹"],
  needsFolder: ["Add at least one folder.", "请至少添加一个文件夹。"],
  instructions: ["Instructions", "指示"],
  instructionsHint: [
    "What every task here should know: who it is for, the tone, the templates to use.",
    "每个任务都应了解的信息：读者是谁、语气、使用哪些模板。",
  ],
  allow: ["Let its tasks create, change and move files without asking", "允许其任务直接新建、修改和移动文件"],
  allowHint: ["Deleting still asks, and changes can be undone.", "删除仍会询问，改动可以撤销。"],
  localOnly: ["Use only models on this computer", "只使用本机模型"],
  tasks: ["Tasks", "任务"],
  permissions: ["Permissions", "权限"],
  gone: ["This project is not here", "找不到此项目"],
  delete: ["Delete the project", "删除项目"],
  deleteWhy: [
    "Its tasks and your files stay. Its permissions are taken back.",
    "其中的任务和你的文件都会保留，项目的权限将被收回。",
  ],
});
