import type { Schema } from "@/api/types";
import { strings } from "@/i18n/strings";

export const t = strings({
  tab: ["MCP", "MCP"],
  title: ["MCP servers", "MCP 服务器"],
  lead: [
    "Each server gives Deskhand more tools. A tool asks before it runs, until you say otherwise.",
    "每个服务器都为 Deskhand 提供更多工具。除非你另行设置，工具运行前都会先询问。",
  ],
  empty: ["No servers yet", "还没有服务器"],
  emptyWhy: [
    "Paste the block from a server's instructions, or from Claude Desktop's settings.",
    "粘贴服务器说明文档或 Claude Desktop 配置中的那段内容即可。",
  ],
  add: ["Add servers", "添加服务器"],
  addSubmit: ["Add and try", "添加并测试"],
  block: ["The mcpServers block", "mcpServers 配置"],
  blockHint: [
    "Keys and passwords in it go to the vault. A command runs with your rights, so add only what you trust.",
    "其中的密钥和密码会存入保险库。命令将以你的权限运行，请只添加你信任的内容。",
  ],
  replace: ["Replace servers of the same name", "替换同名服务器"],
  check: ["Try it", "测试"],
  more: [(name: string) => `More for ${name}`, (name: string) => `${name} 的更多操作`],
  switchOn: ["Switch on", "启用"],
  switchOff: ["Switch off", "停用"],
  signIn: ["Sign in", "登录"],
  signOut: ["Sign out", "退出登录"],
  signInWhy: ["This server wants you to sign in first.", "此服务器需要先登录。"],
  continueSignIn: ["Finish signing in, in your browser", "在浏览器中完成登录"],
  remove: ["Remove", "移除"],
  removeWhy: ["Its secrets, its sign-in and its tools' settings go with it.", "其密钥、登录状态和工具设置将一并删除。"],
  confined: ["In a sandbox", "沙箱中运行"],
  ignored: [
    (names: string) => `These settings in its entry have no effect: ${names}`,
    (names: string) => `配置中的这些项不起作用：${names}`,
  ],
  tools: [
    (on: number, all: number) => `Tools: ${on} of ${all} on`,
    (on: number, all: number) => `工具：已启用 ${on} 个，共 ${all} 个`,
  ],
  resources: [(n: number) => `Resources: ${n}`, (n: number) => `资源：${n} 个`],
  prompts: [(n: number) => `Prompts: ${n}`, (n: number) => `提示词：${n} 个`],
  claimsReadOnly: ["Says it only reads", "自称只读"],
  riskOf: [(tool: string) => `When ${tool} asks`, (tool: string) => `${tool} 何时询问`],
  usePrompt: ["Use in a new task", "用于新任务"],
  optional: [(name: string) => `${name} (optional)`, (name: string) => `${name}（可选）`],
  folder: ["With the servers of this folder:", "包含此文件夹的服务器："],
  otherFolder: ["Another folder", "换个文件夹"],
  untrusted: [
    "This folder brings servers of its own. They do not run until you trust them.",
    "此文件夹自带服务器，你信任之后才会运行。",
  ],
  trusted: [
    "You trust this folder's servers, until its file or a script that it starts changes.",
    "你已信任此文件夹的服务器，文件或其启动的脚本改动后需重新确认。",
  ],
  review: ["Review", "查看"],
  trustTitle: ["Trust this folder's servers?", "信任此文件夹的服务器？"],
  trustWhy: [
    "They run with your rights, and get each secret that they name as ${NAME}.",
    "它们将以你的权限运行，并能获得以 ${NAME} 引用的密钥。",
  ],
  trust: ["Trust", "信任"],
  distrust: ["Stop trusting", "取消信任"],
});

export const states: Record<Schema["McpServer"]["state"], string> = strings({
  idle: ["Starts when needed", "按需启动"],
  running: ["Connected", "已连接"],
  failed: ["Failed", "连接失败"],
  needs_sign_in: ["Needs sign-in", "需要登录"],
  off: ["Off", "已停用"],
  untrusted: ["Not trusted", "未信任"],
  broken: ["Has a mistake", "配置有误"],
});

export const origins = strings({
  plugin: ["From a plugin", "来自插件"],
  workspace: ["From the folder", "来自文件夹"],
});

export const risks: Record<Schema["McpTool"]["risk"], string> = strings({
  read: ["Only reads: never ask", "只读：不询问"],
  external: ["Ask first", "先询问"],
  always_ask: ["Ask every time", "每次都询问"],
});
