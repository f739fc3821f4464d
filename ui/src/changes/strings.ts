import { plural, strings } from "@/i18n/strings";

export const verbs = strings({
  create: ["creates", "新建"],
  modify: ["changes", "修改"],
  move: ["moves", "移动"],
  delete: ["deletes", "删除"],
});

export const pastVerbs = strings({
  create: ["created", "新建了"],
  modify: ["changed", "修改了"],
  move: ["moved", "移动了"],
  delete: ["deleted", "删除了"],
});

export const kinds = strings({
  create: ["New", "新建"],
  modify: ["Changed", "修改"],
  move: ["Moved", "移动"],
  delete: ["Deleted", "删除"],
});

export const t = strings({
  files: [(n: number) => plural(n, "file"), (n: number) => `${n} 个文件`],
  folders: [(n: number) => plural(n, "folder"), (n: number) => `${n} 个文件夹`],
  both: [(one: string, other: string) => `${one} and ${other}`, (one: string, other: string) => `${one}和 ${other}`],
  overwrites: [(n: number) => `overwrites ${n}`, (n: number) => `覆盖 ${n} 个`],
  overwrote: [(n: number) => `overwrote ${n}`, (n: number) => `覆盖了 ${n} 个`],
  series: [
    (phrases: string[]) => new Intl.ListFormat("en-GB").format(phrases),
    (phrases: string[]) => phrases.join("，"),
  ],
  onlyScratch: ["Changes only scratch files", "仅改动临时文件"],
  contents: ["Table of contents", "目录"],
  chart: ["Chart", "图表"],
  before: ["Before", "之前"],
  after: ["After", "之后"],
  replaces: ["Replaces a file", "覆盖同名文件"],
  empties: ["Content is lost", "内容将丢失"],
  more: [(n: number) => `Show ${n.toLocaleString("en")} more`, (n: number) => `显示其余 ${n} 项`],
  diffOf: [(name: string) => `Changes to ${name}`, (name: string) => `${name} 的改动`],
});
