import type { Schema } from "@/api/types";
import { strings } from "@/i18n/strings";

export const t = strings({
  title: ["Web", "网络"],
  lead: [
    "Tasks may search, and open addresses that you or a page gave. Any other address asks you first.",
    "任务可以搜索，也可以打开你或网页给出的网址；其他网址都会先询问你。",
  ],
  search: ["Search", "搜索"],
  provider: ["Search provider", "搜索服务"],
  change: ["Change", "更改"],
  test: ["Test", "测试"],
  works: [(n: number) => `It works. Results: ${n}.`, (n: number) => `可以使用，返回 ${n} 条结果。`],
  key: ["Key", "密钥"],
  keyKnown: ["Leave it empty to keep the one you have.", "留空则沿用现有密钥。"],
  keyKept: ["It is kept encrypted on this computer.", "密钥会加密保存在这台电脑上。"],
  address: ["Address", "地址"],
  browser: ["Browser", "浏览器"],
  program: ["Program", "程序"],
  watch: ["Let me watch", "显示浏览器窗口"],
  watchHint: ["The browser works in a window, from its next start.", "从下次启动起，浏览器会在窗口中工作。"],
  signedIn: ["Cookies and sign-ins", "Cookie 与登录状态"],
  none: ["None yet. Your own browser’s are never used.", "暂无。不会使用你自己浏览器中的数据。"],
  signIn: ["Sign in to a site", "登录网站"],
  signInHint: ["A window opens. Sign in there, then close it.", "将打开一个窗口，请在其中登录，然后关闭窗口。"],
  open: ["Open the window", "打开窗口"],
  signOut: ["Sign out of all", "全部退出"],
});

export const providers: Record<Schema["WebStatus"]["search"], string> = strings({
  keyless: ["Public search engines (no key)", "公共搜索引擎（无需密钥）"],
  brave: ["Brave Search", "Brave Search"],
  tavily: ["Tavily", "Tavily"],
  searxng: ["Your own SearXNG", "自建 SearXNG"],
});
