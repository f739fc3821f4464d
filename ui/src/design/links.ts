/** Where a link in a model's Markdown leads. */

// Looser than Markdown, because models leave spaces and brackets in file names unescaped.
const CODE_OR_ARTIFACT = /(```[\s\S]*?```|`[^`\n]*`)|\]\(\s*(artifact:(?:[^()\n]|\([^()\n]*\))+)\)/g;

export const withWholeLinks = (markdown: string) =>
  markdown.replace(CODE_OR_ARTIFACT, (_, code?: string, link?: string) => code ?? `](<${link!.trim()}>)`);

export type Target = { kind: "web"; url: string; host: string } | { kind: "file"; path: string } | { kind: "none" };

export function targetOf(href: string): Target {
  if (/^(https?:\/\/|mailto:)/i.test(href)) {
    try {
      return { kind: "web", url: href, host: new URL(href).host };
    } catch {
      return { kind: "none" };
    }
  }
  const foreign = /^(#|\/\/|[a-z][a-z\d+.-]+:)/i.test(href) && !/^(artifact|attachment|scratch):/.test(href);
  if (!href || foreign) return { kind: "none" };
  const path = href.replace(/^artifact:/, "");
  try {
    return { kind: "file", path: decodeURIComponent(path) };
  } catch {
    return { kind: "file", path };
  }
}
