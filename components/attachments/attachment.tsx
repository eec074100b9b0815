"use client";

import { ZoomIn } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { DownloadLink } from "@/components/ui/download-link";
import { ImageViewer } from "./image-viewer";
import { useAttachment } from "./use-attachment";

const SIZES = {
  small: { item: "w-28", image: "h-20" },
  half: { item: "w-[calc(50%-0.25rem)] max-w-56", image: "h-32" },
  wide: { item: "w-full max-w-md", image: "h-48" },
};

const fileSize = (bytes: number) =>
  bytes < 1024 * 1024 ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / 1024 / 1024).toFixed(1)} MiB`;

interface ThumbnailProps {
  url: string;
  label: string;
  size: keyof typeof SIZES;
  onError: () => void;
}

function Thumbnail({ url, label, size, onError }: ThumbnailProps) {
  const [open, setOpen] = useState(false);
  const image = useRef<HTMLImageElement>(null);
  // An error from before the page's scripts ran is not raised again.
  const checkLoaded = useEffectEvent(() => {
    if (image.current?.complete && image.current.currentSrc && image.current.naturalWidth === 0) onError();
  });
  useEffect(() => checkLoaded(), []);
  const title = label || "Image";
  return (
    <li className={`py-1 ${SIZES[size].item}`}>
      <button
        type="button"
        aria-label={`Enlarge ${title}`}
        onClick={() => setOpen(true)}
        className="relative block w-full cursor-zoom-in overflow-hidden rounded-xl border border-line bg-well"
      >
        <img
          ref={image}
          src={url}
          alt={title}
          loading="lazy"
          decoding="async"
          onError={onError}
          className={`w-full object-contain text-transparent ${SIZES[size].image}`}
        />
        <ZoomIn aria-hidden className="absolute right-1.5 bottom-1.5 size-6 rounded-full bg-ink/70 p-1 text-page" />
      </button>
      {label && size !== "small" && (
        <p className="mt-0.5 line-clamp-2 text-muted text-xs">
          <bdi>{label}</bdi>
        </p>
      )}
      {open && <ImageViewer url={url} title={title} onClose={() => setOpen(false)} />}
    </li>
  );
}

/** One item of a list: a thumbnail, a download, or a sentence that says why there is neither. */
export function Attachment({ id, label, size }: { id: string } & Pick<ThumbnailProps, "label" | "size">) {
  const url = `/api/v1/attachments/${encodeURIComponent(id)}`;
  const { found, onImageError } = useAttachment(url, label);
  if (found.kind === "image") return <Thumbnail url={url} label={label} size={size} onError={onImageError} />;
  if (found.kind === "missing" || found.kind === "unreachable") {
    return (
      <li className="flex min-h-11 w-full items-center text-muted text-sm">
        <p>
          {label ? <bdi>“{label}”</bdi> : "An attachment"}{" "}
          {found.kind === "missing" ? "has not arrived yet, or there was no room to keep it." : "could not be loaded."}
        </p>
      </li>
    );
  }
  const file = "name" in found ? found : null;
  const facts = [
    label && file?.name !== label && file?.name,
    file?.bytes && fileSize(file.bytes),
    file?.kind === "unreadable" && "a damaged image",
  ];
  return (
    <li className="w-full">
      <DownloadLink href={url} className="min-w-11">
        <span className="min-w-0">
          <bdi className="underline underline-offset-2">{label || file?.name || "Attachment"}</bdi>
          <span className="text-muted text-sm">{facts.map((fact) => (fact ? ` · ${fact}` : "")).join("")}</span>
        </span>
      </DownloadLink>
    </li>
  );
}
