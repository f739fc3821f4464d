import { strings } from "@/i18n/strings";

export const t = strings({
  greeting: ["What shall we get done?", "今天要完成什么？"],
  promise: [
    "Name the outcome. You see each change before it happens, and can undo it after.",
    "说出你要的结果。每项改动都先给你过目，之后也能撤销。",
  ],
  placeholder: ["Describe the job, and drop in any files it needs", "描述要做的事，也可以把相关文件拖进来"],
  folder: [(name: string) => `Folder: ${name}`, (name: string) => `文件夹：${name}`],
  otherFolder: ["Choose a folder…", "选择文件夹…"],
  examples: ["Or start from an example", "或从示例开始"],
  template: ["Brief it step by step", "按模板逐项说明"],
  useTemplate: ["Put it in the message", "填入消息"],
  labelled: [
    (label: string, text: string) => `${label}: ${text}`,
    (label: string, text: string) => `${label}：${text}`,
  ],
});

export const fields = strings({
  goal: ["Goal", "目标"],
  inputs: ["Inputs", "材料"],
  may: ["May touch", "可以改动"],
  mustNot: ["Must not", "不可以"],
  deliverable: ["Deliverable", "交付物"],
  done: ["Done when", "完成标准"],
  ask: ["Ask me if", "遇到以下情况先问我"],
});

export const fieldSamples: typeof fields = strings({
  goal: ["Prepare Thursday's customer review", "准备周四的客户回顾会"],
  inputs: ["The meeting notes and the orders", "会议纪要和订单表"],
  may: ["The Reviews folder", "“回顾”文件夹"],
  mustNot: ["Change the originals, or send anything", "修改原件，或对外发送"],
  deliverable: ["A two-page Word brief", "两页的 Word 简报"],
  done: ["Every figure names its source", "每个数字都注明出处"],
  ask: ["The figures disagree", "数据相互矛盾"],
});

export const examples = strings({
  brief: ["Write a brief", "撰写简报"],
  report: ["Report on the numbers", "分析数据"],
  contract: ["Review a contract", "审阅合同"],
  deck: ["Make a slide deck", "制作演示文稿"],
  tidy: ["Tidy a folder", "整理文件夹"],
  expenses: ["Add up receipts", "汇总票据"],
});

export const exampleHints: typeof examples = strings({
  brief: ["From notes and figures", "根据纪要和表格"],
  report: ["With a chart, in Word", "生成带图表的报告"],
  contract: ["Tracked changes and risks", "修订、批注与风险"],
  deck: ["Six slides from a report", "把报告做成六页幻灯片"],
  tidy: ["See the moves first", "先看方案再移动"],
  expenses: ["Into one Excel sheet", "汇成一张 Excel 表"],
});

export const exampleGoals: typeof examples = strings({
  brief: [
    "Read the notes and spreadsheets in this folder, and write a two-page Word brief: where things stand, the key figures with their sources, and the next steps.",
    "阅读此文件夹中的纪要和表格，写一份两页的 Word 简报：现状、关键数据（注明出处）和下一步。",
  ],
  report: [
    "Analyse the sales data in this folder. Compare each period with the one before, and write a short Word report with a chart.",
    "分析此文件夹中的销售数据，计算环比，并写一份带图表的简短 Word 报告。",
  ],
  contract: [
    "Review the contract in this folder from our side. Make a copy with tracked changes and comments, and list the risks in an Excel table.",
    "站在我方立场审阅此文件夹中的合同，另存一份带修订和批注的副本，并把风险整理成 Excel 表。",
  ],
  deck: [
    "Turn the report in this folder into a six-slide PowerPoint deck, with speaker notes.",
    "把此文件夹中的报告做成六页 PowerPoint，并附演讲者备注。",
  ],
  tidy: [
    "Tidy this folder: sort the files into a few clearly named subfolders. Delete nothing.",
    "整理此文件夹：把文件归入几个名称清晰的子文件夹，不要删除任何文件。",
  ],
  expenses: [
    "Read the receipts and invoices in this folder, and list them in an Excel sheet with date, seller, amount and a total.",
    "读取此文件夹中的收据和发票，汇总成一张 Excel 表，包含日期、销售方、金额和合计。",
  ],
});
