/**
 * A web page that can neither run nor fetch anything. Its frame's sandbox and its policy see to that. Active elements
 * are taken out as well, since a policy does not cover hints such as `preconnect`.
 */

import { useQuery } from "@tanstack/react-query";
import { FileWarning } from "lucide-react";

import { api, ok } from "@/api/client";
import { targetOf } from "@/design/links";
import { Empty, Loaded } from "@/design/States";
import { words } from "@/i18n/words";

import { t as pane } from "../strings";
import { fileUrl, type ViewerProps } from "../viewers";
import { tameLinks } from "./links";
import { t } from "./strings";
import { KEPT_BRIEFLY } from "./view";

const MOST_BYTES = 20_000_000;
const MOST_NEIGHBOURS = 100;
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";
const ACTIVE = "script, link, meta, base, iframe, frame, object, embed, source, track, template, animate, set";

export function WebPage({ file }: { file: ViewerProps }) {
  const fits = file.info.size <= MOST_BYTES;
  const query = useQuery({
    ...KEPT_BRIEFLY,
    queryKey: ["preview", file.url, "web"],
    queryFn: () => inertPage(file),
    enabled: fits,
  });
  if (!fits) return <Empty icon={FileWarning} title={t.tooLarge} text={pane.openInstead} />;
  return (
    <Loaded query={query}>
      {(html) => (
        <iframe
          className="web-page"
          title={file.info.name}
          sandbox="allow-popups allow-popups-to-escape-sandbox"
          srcDoc={html}
        />
      )}
    </Loaded>
  );
}

async function inertPage(file: ViewerProps) {
  const params = { path: { task: file.task }, query: { path: file.path } };
  const source = await ok(api.GET("/v1/tasks/{task}/preview/decoded", { params }));
  const page = new DOMParser().parseFromString(source, "text/html");
  for (const element of page.querySelectorAll("*"))
    for (const name of element.getAttributeNames()) if (name.startsWith("on")) element.removeAttribute(name);
  const neighbours = [...page.querySelectorAll("img[src], link[rel=stylesheet][href]")].slice(0, MOST_NEIGHBOURS);
  await Promise.all(neighbours.map((element) => bringIn(file, element)));
  for (const element of page.querySelectorAll(ACTIVE)) element.remove();
  for (const element of page.querySelectorAll("noscript")) element.replaceWith(...element.childNodes);
  for (const picture of page.querySelectorAll("img")) {
    const source = picture.getAttribute("src") ?? "";
    const target = targetOf(source);
    picture.removeAttribute("srcset");
    if (!source.startsWith("data:")) picture.removeAttribute("src");
    if (target.kind === "web") picture.alt = words.remoteImage(target.host);
  }
  tameLinks(page, (name) => `about:srcdoc#${name}`);
  const doctype = page.compatMode === "CSS1Compat" ? "<!doctype html>" : "";
  return `${doctype}<meta http-equiv="Content-Security-Policy" content="${POLICY}">${page.documentElement.outerHTML}`;
}

/** Copies a picture or a style sheet that lies beside the page into it. */
async function bringIn({ task, path }: ViewerProps, element: Element) {
  const target = targetOf(element.getAttribute("src") ?? element.getAttribute("href")!);
  if (target.kind !== "file") return;
  const folder = /^(.*[\\/]|[a-z]{2,}:)/.exec(path)?.[0] ?? "";
  const response = await fetch(fileUrl(task, folder + target.path.replace(/[?#].*/, "")));
  if (!response.ok || Number(response.headers.get("Content-Length")) > MOST_BYTES) return;
  if (element.localName === "img") return element.setAttribute("src", await dataUrl(await response.blob()));
  const style = element.ownerDocument.createElement("style");
  style.media = element.getAttribute("media") ?? "all";
  style.textContent = (await response.text()).replaceAll("</", "<\\/");
  element.replaceWith(style);
}

const dataUrl = (blob: Blob) =>
  new Promise<string>((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result));
    reader.readAsDataURL(blob);
  });
