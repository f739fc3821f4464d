import { ChevronDown, Settings2, UserRound } from "lucide-react";
import { useLocation } from "wouter";

import { Button } from "@/design/Button";
import { Row } from "@/design/Page";
import { Menu, MenuItem, MenuSeparator } from "@/design/Menu";

import { DEFAULT_EXPERT, descriptionOf, titleOf, useExperts } from "./queries";
import { t } from "./strings";

/** Each in its own words, which is also how the model is told. */
const LANGUAGES = [
  "English",
  "简体中文",
  "繁體中文",
  "日本語",
  "한국어",
  "Deutsch",
  "Español",
  "Français",
  "Português",
];

export function ExpertPicker({
  value = DEFAULT_EXPERT,
  onChange,
}: {
  value?: string;
  onChange: (name: string) => void;
}) {
  const [, navigate] = useLocation();
  const experts = useExperts().data?.experts.map(({ expert }) => expert);
  if (!experts) return null;
  const chosen = experts.find(({ name }) => name === value);
  const title = chosen ? titleOf(chosen) : value;
  return (
    <Menu
      trigger={
        <Button look="quiet" small className="picker" icon={UserRound} aria-label={t.expert(title)}>
          <span className="clip">{title}</span>
          <ChevronDown />
        </Button>
      }
    >
      {experts.map((expert) => (
        <MenuItem
          key={expert.name}
          label={titleOf(expert)}
          hint={descriptionOf(expert)}
          chosen={expert === chosen}
          onSelect={() => onChange(expert.name)}
        />
      ))}
      <MenuSeparator />
      <MenuItem icon={Settings2} label={t.allExperts} onSelect={() => navigate("/experts")} />
    </Menu>
  );
}

export function ReplyLanguage({ value, onChange }: { value: string | null; onChange: (value: string | null) => void }) {
  return (
    <Row label={t.replyLanguage}>
      <Menu
        align="end"
        trigger={
          <Button look="quiet" small className="picker" aria-label={`${t.replyLanguage}: ${value ?? t.asWritten}`}>
            <span className="clip">{value ?? t.asWritten}</span>
            <ChevronDown />
          </Button>
        }
      >
        {[...new Set([null, ...LANGUAGES, value])].map((language) => (
          <MenuItem
            key={language}
            label={language ?? t.asWritten}
            chosen={language === value}
            onSelect={() => onChange(language)}
          />
        ))}
      </Menu>
    </Row>
  );
}
