import { File, FileCode, FileImage, FileSpreadsheet, FileText, type LucideIcon, Presentation } from "lucide-react";
import type { CSSProperties } from "react";

const KINDS: [RegExp, LucideIcon, string][] = [
  [/\.(docx?|odt|rtf)$/i, FileText, "--blue"],
  [/\.(xls[xmb]?|ods|[ct]sv)$/i, FileSpreadsheet, "--accent"],
  [/\.(pptx?|odp)$/i, Presentation, "--orange"],
  [/\.pdf$/i, FileText, "--danger"],
  [/\.(png|jpe?g|gif|webp|svg|heic)$/i, FileImage, "--attention"],
  [/\.(md|txt)$/i, FileText, "--ink-faint"],
  [/\.(html?|py|[jt]sx?|json|sh|css)$/i, FileCode, "--ink-faint"],
];

export function FileIcon({ name, large }: { name: string; large?: boolean }) {
  const [, Icon, tint] = KINDS.find(([pattern]) => pattern.test(name)) ?? [null, File, "--ink-faint"];
  if (!large) return <Icon style={{ color: `var(${tint})` }} />;
  return (
    <span className="glyph" style={{ "--tint": `var(${tint})` } as CSSProperties}>
      <Icon />
    </span>
  );
}
