import { strings } from "@/i18n/strings";

export const t = strings({
  title: ["Models", "模型"],
  lead: [
    "Which AI does the thinking. Tools, permissions and undo are the same with every one.",
    "选择由哪个 AI 来思考。无论用哪个模型，工具、权限和撤销都不变。",
  ],
  jobs: ["Who does what", "分工"],
  notSet: ["Not set", "未设置"],
  choose: [(job: string, model: string) => `${job}: ${model}`, (job: string, model: string) => `${job}：${model}`],
  clear: [(job: string) => `Clear: ${job}`, (job: string) => `清除：${job}`],
  connected: ["Connected", "已连接"],
  noneConnected: ["No service is connected yet. Choose one below.", "尚未连接任何服务，请在下方选择。"],
  builtIn: ["Built in", "内置"],
  available: ["Add a service", "添加服务"],
  addServer: ["Add your own server", "添加自己的服务器"],
  setUp: [(name: string) => `Set up ${name}`, (name: string) => `设置 ${name}`],
  modelsOf: [(name: string) => `Models of ${name}`, (name: string) => `${name} 的模型`],
  onThisMachine: ["On this computer", "本机"],
  saved: ["Key saved", "已保存密钥"],
  environment: [(name: string) => `Key from ${name}`, (name: string) => `密钥来自 ${name}`],
  config: ["Key in the settings file", "密钥在配置文件中"],
  name: ["Name", "名称"],
  nameHint: ["Lower-case letters, digits and hyphens, such as office-gpu.", "小写字母、数字和连字符，如 office-gpu。"],
  address: ["Address", "地址"],
  usualAddress: ["Leave it empty for the usual one.", "留空则使用默认地址。"],
  format: ["It speaks", "接口格式"],
  project: ["Google Cloud project", "Google Cloud 项目"],
  local: ["It runs on our own machines", "运行在我们自己的机器上"],
  localHint: ["Projects that are local only may then use it.", "勾选后，仅限本地模型的项目也可以使用它。"],
  keepKey: ["Leave it empty to keep the present key.", "留空则保留现有密钥。"],
  optionalKey: ["Only if the server asks for one.", "仅在服务器要求时填写。"],
  disconnect: ["Disconnect", "断开连接"],
  disconnectNamed: [(name: string) => `Disconnect ${name}?`, (name: string) => `断开 ${name}？`],
  disconnectWhy: [
    "Its saved key and address are forgotten, and its models are no longer chosen. A key in the environment stays.",
    "将删除已保存的密钥和地址，并取消对其模型的选用。环境变量中的密钥不受影响。",
  ],
  service: ["Service", "服务商"],
  find: ["Find a model, or type its name", "查找模型，或输入名称"],
  goodAtTools: ["Good at tools", "擅长使用工具"],
  test: ["Test", "测试"],
  use: ["Use", "使用"],
  inUse: ["In use", "使用中"],
  testNamed: [(name: string) => `Test ${name}`, (name: string) => `测试 ${name}`],
  passed: [
    (s: string) => `It used a tool and answered, in ${s} s.`,
    (s: string) => `已成功调用工具并作答，用时 ${s} 秒。`,
  ],
  noTool: [
    "It answers, but did not use the tool, so it cannot work with files.",
    "它能回答，但没有调用工具，因此无法处理文件。",
  ],
  noModels: ["The server lists no models.", "服务器没有列出任何模型。"],
  narrow: [(n: number) => `${n} more. Type to narrow the list.`, (n: number) => `还有 ${n} 个，请输入文字以缩小范围。`],
});

export const jobs = strings({
  model: ["Main model", "主模型"],
  fallback_model: ["Fallback", "备用模型"],
  fast: ["Quick jobs", "轻量任务"],
  long_context: ["Long work", "长篇任务"],
  vision: ["Pictures", "图片"],
});

export const jobHints: typeof jobs = strings({
  model: ["Every new task starts with it.", "新任务默认使用它。"],
  fallback_model: ["Takes over when a model fails.", "模型出错时由它接手。"],
  fast: ["Writes titles and summaries, and explores.", "负责起标题、写摘要和查找资料。"],
  long_context: ["Takes what is too long for the task’s model.", "内容超出任务模型的容量时由它处理。"],
  vision: ["Looks at pictures when the task’s model cannot.", "任务模型不能看图时由它来看。"],
});
