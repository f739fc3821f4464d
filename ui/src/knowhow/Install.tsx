/** First the source, then exactly what it holds. Only the second step installs. */

import { useQuery } from "@tanstack/react-query";
import { Download, FileArchive, FolderOpen } from "lucide-react";
import { useRef, useState } from "react";

import { api, ok } from "@/api/client";
import { useAction } from "@/api/queries";
import type { Schema } from "@/api/types";
import { storedCell, useCell } from "@/cell";
import { upload } from "@/composer/drafts";
import { Button } from "@/design/Button";
import { FormDialog } from "@/design/Dialog";
import { Checkbox, TextField } from "@/design/Fields";
import { Fold } from "@/design/Fold";
import { Skeleton } from "@/design/States";
import { toast } from "@/design/toast";
import { FolderDialog } from "@/folders/FolderDialog";
import { size } from "@/i18n/format";

import { Problems, Servers, Verbatim } from "./Entries";
import type { Kind } from "./queries";
import { kinds, t } from "./strings";

const catalogues = storedCell<string[]>("catalogues", []);
const LONG_LIST = 8;

export function InstallButton({ kind }: { kind?: Kind }) {
  const [open, setOpen] = useState(false);
  const [offer, setOffer] = useState<Schema["Offer"]>();
  const close = () => {
    setOpen(false);
    setOffer(undefined);
  };
  return (
    <>
      <Button icon={Download} onClick={() => setOpen(true)}>
        {t.install}
      </Button>
      {open && !offer && <SourceDialog kind={kind} onOffer={setOffer} onClose={close} />}
      {open && offer && <OfferDialog offer={offer} onClose={close} />}
    </>
  );
}

interface SourceProps {
  kind?: Kind;
  onOffer: (offer: Schema["Offer"]) => void;
  onClose: () => void;
}

function SourceDialog({ kind, onOffer, onClose }: SourceProps) {
  const [source, setSource] = useState("");
  const [browsing, setBrowsing] = useState(false);
  const chooser = useRef<HTMLInputElement>(null);
  const known = useCell(catalogues);
  const preview = useAction(
    async (from: string | File) => {
      const named = typeof from === "string" ? { source: from } : { upload: (await upload(from)).id };
      const offer = await ok(api.POST("/v1/offers", { body: { ...named, kind } }));
      if (named.source && offer.items.length > 1) catalogues.set([...new Set([named.source, ...known])].slice(0, 10));
      return offer;
    },
    { quiet: true },
  );
  const look = (from?: string | File) => from && preview.mutate(from, { onSuccess: onOffer });
  return (
    <FormDialog
      title={t.installTitle}
      submit={t.preview}
      action={preview}
      onSubmit={() => look(source)}
      onClose={onClose}
    >
      <TextField
        label={t.source}
        hint={t.sourceHint}
        list="catalogues"
        required
        spellCheck={false}
        value={source}
        onChange={setSource}
      />
      <datalist id="catalogues">
        {known.map((address) => (
          <option key={address} value={address} />
        ))}
      </datalist>
      <div className="row wrap">
        <Button small icon={FolderOpen} onClick={() => setBrowsing(true)}>
          {t.chooseFolder}
        </Button>
        <Button small icon={FileArchive} onClick={() => chooser.current?.click()}>
          {t.chooseZip}
        </Button>
        <input
          ref={chooser}
          type="file"
          accept=".zip,.skill"
          hidden
          onChange={({ target }) => {
            look(target.files?.[0]);
            target.value = "";
          }}
        />
      </div>
      {browsing && <FolderDialog onChoose={setSource} onClose={() => setBrowsing(false)} />}
    </FormDialog>
  );
}

function OfferDialog({ offer, onClose }: { offer: Schema["Offer"]; onClose: () => void }) {
  const alone = offer.items.length === 1;
  const [chosen, setChosen] = useState(alone ? offer.items.map(({ id }) => id) : []);
  const [filter, setFilter] = useState("");
  const install = useAction(
    async () => {
      if (!chosen.length) throw new Error(t.chooseOne);
      const params = { path: { offer: offer.id } };
      return ok(api.POST("/v1/offers/{offer}/install", { params, body: { items: chosen } }));
    },
    {
      quiet: true,
      refreshes: ["know-how"],
      then: (items) => {
        toast(t.installed(items.map(({ name }) => name).join(", ")));
        onClose();
      },
    },
  );
  const shown = offer.items.filter(
    (item) =>
      chosen.includes(item.id) || `${item.name} ${item.description}`.toLowerCase().includes(filter.toLowerCase()),
  );
  return (
    <FormDialog
      wide
      title={t.previewTitle}
      submit={t.installChosen(alone ? 0 : chosen.length)}
      action={install}
      onSubmit={install.mutate}
      onClose={onClose}
    >
      {offer.items.length > LONG_LIST && (
        <TextField
          label={t.filter}
          type="search"
          value={filter}
          onChange={setFilter}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      <ul className="card rows offered">
        {shown.map((item) => (
          <li key={item.id}>
            <div className="row">
              <div className="grow">
                <Checkbox
                  label={item.name}
                  hint={item.description}
                  checked={chosen.includes(item.id)}
                  onChange={(on) => setChosen(on ? [...chosen, item.id] : chosen.filter((id) => id !== item.id))}
                />
              </div>
              {item.replaces && <span className="tag">{t.replaces}</span>}
              <span className="tag">{kinds[item.kind]}</span>
            </div>
            <Servers servers={item.servers} />
            <Fold className="faint" startOpen={alone} summary={t.files(item.files.length)}>
              {item.files.map(({ path, size: bytes }) => (
                <Fold key={path} summary={`${path} · ${size(bytes)}`}>
                  <OfferedFile offer={offer.id} item={item.id} path={path} />
                </Fold>
              ))}
            </Fold>
          </li>
        ))}
      </ul>
      <Problems problems={offer.problems} />
    </FormDialog>
  );
}

function OfferedFile({ offer, item, path }: { offer: string; item: string; path: string }) {
  const { data, error } = useQuery({
    queryKey: ["offers", offer, item, path],
    queryFn: () => ok(api.GET("/v1/offers/{offer}/file", { params: { path: { offer }, query: { item, path } } })),
    staleTime: Infinity,
  });
  return data ? <Verbatim text={data.text} /> : error ? <p>{error.message}</p> : <Skeleton />;
}
