import { Minus, Plus, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { Button } from "@/components/ui/button";
import { useZoom } from "./use-zoom";

/** An image on the whole screen, with its controls within thumb reach. */
export function ImageViewer({ url, title, onClose }: { url: string; title: string; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const zoom = useZoom();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      onKeyDown={zoom.onKeyDown}
      className="m-0 h-dvh max-h-none w-full max-w-none touch-none flex-col bg-page font-normal text-base text-ink open:flex"
    >
      <p className="truncate px-4 pt-[max(0.75rem,env(safe-area-inset-top))] pb-3 font-semibold">
        <bdi>{title}</bdi>
      </p>
      <div {...zoom.frame} className="relative flex-1 cursor-grab touch-none select-none overflow-hidden bg-well">
        <img ref={zoom.image} src={url} alt={title} draggable={false} className="absolute size-full object-contain" />
      </div>
      <div className="flex gap-2 px-4 pt-3 pb-[max(0.75rem,env(safe-area-inset-bottom))]">
        <Button aria-label="Zoom in" onClick={zoom.zoomIn}>
          <Plus aria-hidden className="size-5" />
        </Button>
        <Button aria-label="Zoom out" onClick={zoom.zoomOut}>
          <Minus aria-hidden className="size-5" />
        </Button>
        <Button onClick={zoom.showWhole}>Fit</Button>
        <Button variant="primary" onClick={() => dialog.current?.close()} className="ml-auto">
          <X aria-hidden className="size-5" />
          Close
        </Button>
      </div>
    </dialog>
  );
}
