import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-react";
import { type ComponentProps, useState } from "react";

import { words } from "@/i18n/words";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "primary" | "quiet" | "danger";
  small?: boolean;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ look, small, icon: Icon, busy, disabled, className, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={classes("button", look, small && "small", className)}
      disabled={disabled || busy}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  look = "quiet",
  className,
  ...rest
}: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button look={look} className={classes("icon", className)} aria-label={label} title={label} {...rest} />;
}

export function CopyButton({ text }: { text: () => string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  // Browsers offer the clipboard only to secure pages, which a server on another machine is not.
  if (!isSecureContext) return null;
  return (
    <IconButton
      className="copy"
      icon={copied ? Check : Copy}
      label={copied ? words.copied : words.copy}
      onClick={copy}
    />
  );
}

export const classes = (...names: (string | false | null | undefined)[]) => names.filter(Boolean).join(" ");
