import { type KeyboardEvent, type PointerEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { type Layout, moveView, type Point, readingScale, WHOLE } from "./zoom";

const CENTRE: Point = { x: 0, y: 0 };
const STEP = 1.6;
const TAP = { slipPx: 12, apartPx: 40, apartMs: 400 };
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: 80, y: 0 },
  ArrowRight: { x: -80, y: 0 },
  ArrowUp: { x: 0, y: 80 },
  ArrowDown: { x: 0, y: -80 },
};

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const middle = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** Pinch, drag, double tap, wheel and keys, for an image that fills a frame. */
export function useZoom() {
  const frame = useRef<HTMLDivElement>(null);
  const image = useRef<HTMLImageElement>(null);
  const [view, setView] = useState(WHOLE);
  const pointers = useRef(new Map<number, Point>());
  /** Where the only finger went down, for as long as it may still be a tap. */
  const pressed = useRef<Point | null>(null);
  const lastTap = useRef<(Point & { at: number }) | null>(null);

  function measure(): Layout | null {
    if (!frame.current || !image.current?.naturalWidth) return null;
    const { naturalWidth: width, naturalHeight: height } = image.current;
    return { frame: frame.current.getBoundingClientRect(), image: { width, height } };
  }
  function pointOf({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const box = frame.current?.getBoundingClientRect();
    return box ? { x: clientX - box.x - box.width / 2, y: clientY - box.y - box.height / 2 } : CENTRE;
  }
  function move(factor: number, from = CENTRE, to = from) {
    const layout = measure();
    if (layout) setView((current) => moveView(current, layout, factor, from, to));
  }

  function onPointerDown(event: PointerEvent) {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    pointers.current.set(event.pointerId, pointOf(event));
    pressed.current = pointers.current.size === 1 ? pointOf(event) : null;
  }
  function onPointerMove(event: PointerEvent) {
    const [from, to] = [pointers.current.get(event.pointerId), pointOf(event)];
    if (!from) return;
    pointers.current.set(event.pointerId, to);
    if (pressed.current && distance(pressed.current, to) > TAP.slipPx) pressed.current = null;
    const other = [...pointers.current].find(([id]) => id !== event.pointerId)?.[1];
    if (other) move(distance(to, other) / (distance(from, other) || 1), middle(from, other), middle(to, other));
    else move(1, from, to);
  }
  function onPointerUp(event: PointerEvent) {
    pointers.current.delete(event.pointerId);
    const [tap, before, layout] = [pressed.current, lastTap.current, measure()];
    const isSecond = tap && before && event.timeStamp - before.at < TAP.apartMs && distance(tap, before) < TAP.apartPx;
    pressed.current = null;
    lastTap.current = tap && !isSecond ? { ...tap, at: event.timeStamp } : null;
    if (isSecond && layout) move(view.scale > 1 ? 0 : readingScale(layout), tap);
  }
  function onKeyDown(event: KeyboardEvent) {
    // The page's shortcuts must not act on what is hidden behind the image.
    event.stopPropagation();
    const arrow = ARROWS[event.key];
    if (arrow) move(1, CENTRE, arrow);
    else if (event.key === "+" || event.key === "=") move(STEP);
    else if (event.key === "-") move(1 / STEP);
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    // A trackpad's pinch comes as small turns of the wheel with Ctrl held.
    move(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), pointOf(event));
  });
  const onResize = useEffectEvent(() => move(1));
  useEffect(() => {
    const listening = new AbortController();
    // React's own wheel listener is passive, and could not keep the page behind from scrolling.
    frame.current?.addEventListener("wheel", onWheel, { passive: false, signal: listening.signal });
    addEventListener("resize", onResize, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  useEffect(() => {
    // The content security policy forbids a style attribute in markup, and allows this.
    image.current?.style.setProperty("transform", `translate(${view.x}px, ${view.y}px) scale(${view.scale})`);
  }, [view]);

  const onPointerCancel = (event: PointerEvent) => pointers.current.delete(event.pointerId);
  return {
    image,
    frame: { ref: frame, onPointerDown, onPointerMove, onPointerUp, onPointerCancel },
    onKeyDown,

    zoomIn: () => move(STEP),
    zoomOut: () => move(1 / STEP),
    showWhole: () => setView(WHOLE),
  };
}
