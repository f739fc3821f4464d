/** A model's Markdown. HTML in it stays text, and nothing in it is fetched from another host. */

import "./markdown.css";

import { ImageOff } from "lucide-react";
import { type ComponentProps, createContext, memo, use, useRef } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import cjkFriendly from "remark-cjk-friendly";
import gfm from "remark-gfm";

import { words } from "@/i18n/words";

import { CopyButton } from "./Button";
import { targetOf, withWholeLinks } from "./links";

/** How the task around the text shows and serves its files. */
export const Files = createContext<{ show: (path: string) => void; url: (path: string) => string } | null>(null);

function Anchor({ href = "", children }: ComponentProps<"a">) {
  const files = use(Files);
  const target = targetOf(href);
  if (target.kind === "web")
    return (
      <a href={target.url} title={target.url} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  if (target.kind === "file" && files)
    return (
      <button type="button" className="file-link" onClick={() => files.show(target.path)}>
        {children}
      </button>
    );
  return children;
}

function Picture({ src = "", alt = "" }: ComponentProps<"img">) {
  const files = use(Files);
  const target = targetOf(src);
  if (target.kind === "file" && files) return <img src={files.url(target.path)} alt={alt} loading="lazy" />;
  if (target.kind !== "web") return alt;
  return (
    <a className="held-image" href={target.url} title={target.url} target="_blank" rel="noreferrer">
      <ImageOff />
      {alt && `${alt} · `}
      {words.remoteImage(target.host)}
    </a>
  );
}

function Code({ children }: ComponentProps<"pre">) {
  const block = useRef<HTMLPreElement>(null);
  return (
    <div className="code">
      <pre ref={block}>{children}</pre>
      <CopyButton text={() => block.current?.textContent ?? ""} />
    </div>
  );
}

const COMPONENTS: Components = {
  a: Anchor,
  img: Picture,
  pre: Code,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  table: ({ children }) => (
    <div className="table" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};
// Chinese writes ranges with one tilde, as in 3~5.
const PLUGINS: ComponentProps<typeof ReactMarkdown>["remarkPlugins"] = [[gfm, { singleTilde: false }], cjkFriendly];
const unchanged = (url: string) => url;

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown" dir="auto">
      <ReactMarkdown components={COMPONENTS} remarkPlugins={PLUGINS} urlTransform={unchanged}>
        {withWholeLinks(text)}
      </ReactMarkdown>
    </div>
  );
});
