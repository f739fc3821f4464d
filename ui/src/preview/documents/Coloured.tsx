import { common, createLowlight } from "lowlight";
import { type ReactNode, useMemo } from "react";

const lowlight = createLowlight(common);
lowlight.registerAlias({ xml: ["htm", "vue"], json: ["jsonl", "ipynb"], ini: ["cfg", "env"], vbnet: ["bas", "vbs"] });

type Token = ReturnType<typeof lowlight.highlight>["children"][number];

/** Code, coloured by its file's suffix. */
export default function Coloured({ name, text }: { name: string; text: string }) {
  const language = name.split(".").at(-1)!.toLowerCase();
  return useMemo(
    () => (lowlight.registered(language) ? lowlight.highlight(language, text).children.map(draw) : text),
    [language, text],
  );
}

function draw(token: Token, key: number): ReactNode {
  if (token.type !== "element") return token.type === "text" && token.value;
  return (
    <span key={key} className={(token.properties.className as string[]).join(" ")}>
      {token.children.map(draw)}
    </span>
  );
}
