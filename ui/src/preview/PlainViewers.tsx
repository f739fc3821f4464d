import { useQuery } from "@tanstack/react-query";
import { FileQuestion } from "lucide-react";
import type { ReactNode } from "react";

import { Markdown } from "@/design/Markdown";
import { Empty, Loaded, Note } from "@/design/States";
import { words } from "@/i18n/words";

import { t } from "./strings";
import type { ViewerProps } from "./viewers";

const SHOWN_BYTES = 300_000;

export const PictureViewer = ({ url, info }: ViewerProps) => <img className="picture" src={url} alt={info.name} />;

export const MarkdownViewer = (file: ViewerProps) => (
  <WithText {...file}>{(text) => <Markdown text={text} />}</WithText>
);

export const NoPreview = () => <Empty icon={FileQuestion} title={t.noPreview} text={t.openInstead} />;

function WithText({ url, info, children }: ViewerProps & { children: (text: string) => ReactNode }) {
  const query = useQuery({
    queryKey: ["text", url],
    queryFn: async () => {
      const response = await fetch(url, {
        headers: info.size > SHOWN_BYTES ? { Range: `bytes=0-${SHOWN_BYTES - 1}` } : {},
      });
      if (!response.ok) throw new Error(words.wentWrong);
      return response.text();
    },
  });
  return (
    <Loaded query={query}>
      {(text) =>
        text.includes("\0") || text.startsWith("%PDF-") ? (
          <NoPreview />
        ) : (
          <div className="leaf stack">
            {children(text)}
            {info.size > SHOWN_BYTES && <Note>{t.cut}</Note>}
          </div>
        )
      }
    </Loaded>
  );
}
