import { plural, strings } from "@/i18n/strings";

export const t = strings({
  choose: ["Choose a folder", "选择文件夹"],
  use: [(name: string) => `Use “${name}”`, (name: string) => `使用“${name}”`],
  path: ["Folder path", "文件夹路径"],
  typePath: ["Or paste a path", "也可以直接粘贴路径"],
  newFolder: ["New folder", "新建文件夹"],
  name: ["Name", "名称"],
  nameRule: ['It cannot begin with a dot, or hold / \\ : * ? " < > |', '不能以点开头，也不能包含 / \\ : * ? " < > |'],
  create: ["Create", "创建"],
  files: [(n: number) => `${plural(n, "file")} here`, (n: number) => `此处有 ${n} 个文件`],
  more: [
    "There are more folders than can be listed. Paste the path instead.",
    "文件夹太多，无法全部列出，请直接粘贴路径。",
  ],
  add: ["Add a folder", "添加文件夹"],
  access: [(name: string) => `Access to ${name}`, (name: string) => `${name} 的权限`],
  writable: ["Can be changed", "可修改"],
  home: ["Home", "主目录"],
  desktop: ["Desktop", "桌面"],
  documents: ["Documents", "文档"],
  downloads: ["Downloads", "下载"],
  computer: ["Computer", "此电脑"],
});
