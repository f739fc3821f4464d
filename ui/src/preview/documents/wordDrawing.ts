import { parseAsync, renderDocument } from "docx-preview";

import { moment } from "@/i18n/format";

import { tameLinks } from "./links";
import { t } from "./strings";
import look from "./word.css?inline";

const OPTIONS = {
  renderChanges: true,
  renderComments: true,
  renderAltChunks: false,
  ignoreFonts: true,
  ignoreLastRenderedPageBreak: false,
  useBase64URL: true,
};
const PIXELS_A_POINT = 96 / 72;
const USUAL_POINTS = 595;
const BULLETS: Record<string, string> = { "\uf0a7": "▪", "\uf0d8": "➢", "\uf0fc": "✓", "\uf06e": "■", "\uf0a8": "☐" };

export type WordDrawing = Awaited<ReturnType<typeof drawWord>>;

export async function drawWord(data: ArrayBuffer) {
  const parsed = await parseAsync(data, OPTIONS);
  const root = document.createElement("div");
  root.append(
    ...(await renderDocument(parsed, OPTIONS)),
    Object.assign(document.createElement("style"), { textContent: look }),
  );
  const pages = [...root.querySelectorAll<HTMLElement>("section.docx")];
  if (!pages.length) throw new Error("Nothing was drawn.");
  for (const style of root.querySelectorAll("style")) style.textContent = withBullets(withStandIns(style.textContent));
  for (const run of root.querySelectorAll<HTMLElement>("[style*=font-family]"))
    run.style.cssText = withStandIns(run.style.cssText);
  for (const page of pages) page.style.width ||= `${USUAL_POINTS}pt`;
  tameLinks(root, (name) => `#${name}`);
  root.addEventListener("click", (event) => followBookmark(root, event));
  const comments = placeComments(root);
  const changes = signChanges(root, parsed.documentPart.body);
  return {
    root,
    width: Math.max(...pages.map((page) => parseFloat(page.style.width))) * PIXELS_A_POINT,
    marks: [...root.querySelectorAll("ins, del, .docx-comment-popover")].filter((mark) => mark.textContent),
    comments,
    changes,
    highlight: () => highlightCommented(root),
  };
}

/** Without a generic family, a font that this machine lacks would become Times, whatever it looks like. */
const withStandIns = (css: string) =>
  css.replace(/font-family:([^;}]+)/g, (rule, names: string) =>
    /mono|courier|consol/i.test(names)
      ? `${rule}, monospace`
      : /times|cambria|georgia|garamond|palatino|book|宋|song|sun|ming/i.test(names)
        ? `${rule}, serif`
        : `${rule}, Carlito, Arial, sans-serif`,
  );

/** Word's bullets are private characters of the Symbol and Wingdings fonts, which few other systems have. */
const withBullets = (css: string) => css.replace(/[\uf020-\uf0ff]/g, (symbol) => BULLETS[symbol] ?? "•");

function followBookmark(root: HTMLElement, event: MouseEvent) {
  const name = (event.target as Element).closest('a[href^="#"]')?.getAttribute("href")?.slice(1);
  if (name === undefined) return;
  event.preventDefault();
  if (name) root.querySelector(`#${CSS.escape(name)}`)?.scrollIntoView();
}

function placeComments(root: HTMLElement) {
  const comments = [...root.querySelectorAll(".docx-comment-popover")];
  for (const comment of comments.reverse()) {
    comment.parentElement?.closest("p")?.after(comment);
    comment.setAttribute("role", "note");
    // The renderer looks for a comment's pictures among the document's, and finds none or the wrong one.
    for (const picture of comment.querySelectorAll("img")) picture.parentElement!.replaceWith(t.picture);
    const date = comment.querySelector(".docx-comment-date")!;
    if (!/\d/.test(date.textContent) || /\b1970\b/.test(date.textContent)) date.remove();
  }
  return comments.length;
}

/** The renderer marks a comment's ends with HTML comments. A range does not survive a move, so it is made in place. */
function highlightCommented(root: HTMLElement) {
  const ranges = new Map<string, Range>();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_COMMENT);
  while (walker.nextNode()) {
    const [, end, id = ""] = /^(start|end) of comment #(.*)/.exec(walker.currentNode.nodeValue!) ?? [];
    if (end === "start") ranges.set(id, new Range()).get(id)!.selectNode(walker.currentNode);
    else if (end) ranges.get(id)?.setEndAfter(walker.currentNode);
  }
  CSS.highlights?.set("docx-comments", new Highlight(...ranges.values()));
}

interface Parsed {
  author?: string;
  date?: string;
  children?: Parsed[];
}

/** The renderer keeps a change's time but drops its author, so they are matched by that time. */
function signChanges(root: HTMLElement, body: Parsed) {
  const authors = new Map<string, Set<string>>();
  const visit = ({ author, date, children }: Parsed) => {
    if (author) authors.set(date ?? "", (authors.get(date ?? "") ?? new Set<string>()).add(author));
    children?.forEach(visit);
  };
  visit(body);
  const changes = [...root.querySelectorAll<HTMLModElement>("ins, del")].filter((change) => change.textContent);
  for (const change of changes) {
    const at = change.dateTime;
    change.title = [...(authors.get(at) ?? []), ...(Date.parse(at) ? [moment(at)] : [])].join(", ");
  }
  return changes.length;
}
