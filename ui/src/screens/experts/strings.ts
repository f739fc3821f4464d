import { strings } from "@/i18n/strings";

export const t = strings({
  title: ["Experts", "专家"],
  lead: [
    "A role for a task, with its own instructions, tools and skills. None may do more than you allow.",
    "为任务指定角色，各有自己的工作方式、工具和技能。任何专家都不会超出你给的权限。",
  ],
  tools: ["Tools", "工具"],
  skills: ["Skills", "技能"],
  connectors: ["Connected services", "已连接的服务"],
  mode: ["Begins in", "初始模式"],
  model: ["Suggested model", "建议模型"],
  all: ["All", "全部"],
  none: ["None", "无"],
});
