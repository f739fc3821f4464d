import { targetOf } from "@/design/links";

/** Web and mail links open in a new tab, and links within the document become `inside(name)`. Others lead nowhere. */
export function tameLinks(root: ParentNode, inside: (name: string) => string) {
  for (const link of root.querySelectorAll("a, area")) {
    const href = link.getAttribute("href") ?? "";
    for (const name of ["href", "xlink:href", "target", "ping", "download"]) link.removeAttribute(name);
    if (href.startsWith("#")) link.setAttribute("href", inside(href.slice(1)));
    else if (targetOf(href).kind === "web")
      for (const [name, value] of Object.entries({ href, title: href, target: "_blank", rel: "noreferrer" }))
        link.setAttribute(name, value);
  }
}
