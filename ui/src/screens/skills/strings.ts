import { strings } from "@/i18n/strings";

export const t = strings({
  title: ["Skills", "技能"],
  lead: [
    "How a kind of job is done well. Deskhand picks one when it fits, or you type / and its name.",
    "把一类工作做好的方法。Deskhand 会自动选用，你也可以输入 / 加技能名称。",
  ],
  search: ["Search skills", "搜索技能"],
  none: ["No skill matches", "没有匹配的技能"],
  noneWhy: [
    "Do the job once, then choose “Save as a skill” in the task's menu.",
    "先完成一次这项工作，再在任务菜单中选择“保存为技能”。",
  ],
  triggers: [(list: string) => `Suggested by: ${list}`, (list: string) => `触发词：${list}`],
  plugins: ["Plugins", "插件"],
  skills: [(list: string) => `Skills: ${list}`, (list: string) => `技能：${list}`],
  experts: [(list: string) => `Experts: ${list}`, (list: string) => `专家：${list}`],
  packages: ["Tools from Python packages", "来自 Python 包的工具"],
});
