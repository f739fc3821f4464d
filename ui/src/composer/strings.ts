import { strings } from "@/i18n/strings";

export const t = strings({
  message: ["Message", "消息"],
  attach: ["Attach files", "添加附件"],
  drop: ["Drop files to attach them", "松开即可添加附件"],
  send: ["Send", "发送"],
  stop: ["Stop", "停止"],
  tooLong: [
    (limit: number) => `A message holds at most ${limit.toLocaleString("en")} characters. Attach long text as a file.`,
    (limit: number) => `一条消息最多 ${limit} 个字符，请把长文本作为附件发送。`,
  ],
  tooLarge: [
    (name: string, limit: string) => `${name} is over ${limit}. Add its folder to the task instead.`,
    (name: string, limit: string) => `${name} 超过 ${limit}，请改为把它所在的文件夹添加到任务。`,
  ],
  unreadable: [
    (name: string) => `${name} could not be attached. If it is a folder, add it to the task as a folder.`,
    (name: string) => `无法添加 ${name}。如果它是文件夹，请把它作为文件夹添加到任务。`,
  ],
  mode: [(mode: string) => `Mode: ${mode}`, (mode: string) => `模式：${mode}`],
  model: [(model: string) => `Model: ${model}`, (model: string) => `模型：${model}`],
  noModel: ["No model", "未选择模型"],
  builtIn: ["Built-in model", "内置模型"],
  scripted: ["Scripted replies", "预设回复"],
  otherModel: ["Another model…", "其他模型…"],
  connect: ["Connect a model…", "连接模型…"],
  modelName: ["Model", "模型"],
  modelHint: [
    "The provider, a colon and the model's name, such as ollama:qwen3.",
    "提供方、英文冒号加模型名称，例如 ollama:qwen3。",
  ],
  use: ["Use it", "使用"],
});
