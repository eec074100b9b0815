export interface Point {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

/** An image in its frame. `scale` 1 fits it whole; `x` and `y` are how far its centre is from the frame's. */
export interface View extends Point {
  scale: number;
}

export interface Layout {
  frame: Size;
  /** In the image's own pixels. */
  image: Size;
}

export const WHOLE: View = { scale: 1, x: 0, y: 0 };
const LEAST_ZOOM = 4;
/** The screen's pixels for one of the image's, at the closest. */
const MOST_PIXELS = 4;

const fitOf = ({ frame, image }: Layout) => Math.min(frame.width / image.width, frame.height / image.height);
const within = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value));

/** A double tap goes to about the image's own size, at which a scan can be read. */
export const readingScale = (layout: Layout) => within(1 / fitOf(layout), 2.5, 5);

/**
 * Zooms by `factor`, and brings what was at `from` to `to`. Both are measured from the frame's centre. No edge of the
 * image is pulled further into the frame than it has to be.
 */
export function moveView(view: View, layout: Layout, factor: number, from: Point, to = from): View {
  const fit = fitOf(layout);
  const scale = within(view.scale * factor, 1, Math.max(LEAST_ZOOM, MOST_PIXELS / fit));
  const place = (axis: keyof Point, side: keyof Size) => {
    const slack = Math.max(0, (layout.image[side] * fit * scale - layout.frame[side]) / 2);
    return within(to[axis] - ((from[axis] - view[axis]) * scale) / view.scale, -slack, slack);
  };
  return { scale, x: place("x", "width"), y: place("y", "height") };
}
