import { plural, strings } from "@/i18n/strings";

export const t = strings({
  install: ["Install…", "安装…"],
  installTitle: ["Install or browse a catalogue", "安装或浏览目录"],
  source: ["Git address, folder or zip file", "Git 地址、文件夹或 zip 文件"],
  sourceHint: ["You will see what it holds before anything is installed.", "安装之前，你会先看到其中的全部内容。"],
  chooseFolder: ["Choose a folder…", "选择文件夹…"],
  chooseZip: ["Choose a zip…", "选择 zip 文件…"],
  preview: ["Preview", "预览"],
  previewTitle: ["What would be installed", "将要安装的内容"],
  installChosen: [(n: number) => (n ? `Install ${n}` : "Install"), (n: number) => (n ? `安装 ${n} 项` : "安装")],
  chooseOne: ["Tick what you want to install.", "请勾选要安装的内容。"],
  installed: [(names: string) => `Installed ${names}`, (names: string) => `已安装 ${names}`],
  filter: ["Filter", "筛选"],
  replaces: ["Replaces the one of that name", "将替换同名项"],
  files: [(n: number) => plural(n, "file"), (n: number) => `${n} 个文件`],
  server: [
    (name: string) => `Adds the MCP server “${name}”, which can act with your own rights:`,
    (name: string) => `将添加 MCP 服务器“${name}”，它能以你的权限运行：`,
  ],
  leftOut: ["Left out", "未能加载"],
  removeTitle: [(name: string) => `Remove ${name}?`, (name: string) => `移除 ${name}？`],
  removeWhy: [
    "New tasks will no longer have it. Its files are set aside, not deleted.",
    "新任务将不再使用它。相关文件会另行保留，不会删除。",
  ],
  remove: ["Remove", "移除"],
  removed: [(path: string) => `Set aside in ${path}`, (path: string) => `已移至 ${path}`],
  use: ["Use", "使用"],
  useOne: [(name: string) => `Use ${name}`, (name: string) => `使用${name}`],
  skills: ["Skills", "技能"],
  expert: [(name: string) => `Expert: ${name}`, (name: string) => `专家：${name}`],
  allExperts: ["Manage experts…", "管理专家…"],
  saveAsSkill: ["Save as a skill", "保存为技能"],
  saveRequest: [
    "Save the way you did this task as a skill, so that I can use it again.",
    "把这次任务的做法保存为技能，方便我以后再用。",
  ],
  replyLanguage: ["Language of replies", "回复语言"],
  asWritten: ["That of my message", "与我的消息一致"],
});

export const kinds = strings({
  skill: ["Skill", "技能"],
  persona: ["Expert", "专家"],
  plugin: ["Plugin", "插件"],
});

export const origins = strings({
  workspace: ["From this folder", "来自当前文件夹"],
  user: ["Yours", "我的"],
  plugin: ["From a plugin", "来自插件"],
  "built-in": ["Built in", "内置"],
});
