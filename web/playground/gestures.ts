// Turns the mouse, fingers and keys into moves of a picture. Positions are in the canvas's own pixels.

export interface Moves {
  pan(right: number, down: number): void;
  zoom(factor: number, x: number, y: number): void;
  fit(): void;
  /** The place whose cell is to be read out, if any. */
  point(place?: Point): void;
}

export interface Point {
  x: number;
  y: number;
}

const keyZoom = 1.5;
const keyPan = 0.1;

function middleOf(points: readonly Point[]): Point & { spread: number } {
  const mean = (of: (point: Point) => number): number =>
    points.reduce((sum, each) => sum + of(each), 0) / points.length;
  const [x, y] = [mean((point) => point.x), mean((point) => point.y)];
  return { x, y, spread: mean((point) => Math.hypot(point.x - x, point.y - y)) };
}

function followPointers(canvas: HTMLCanvasElement, moves: Moves): void {
  const held = new Map<number, Point>();
  const placeOf = (event: MouseEvent): Point => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return { x: ((event.clientX - left) * canvas.width) / width, y: ((event.clientY - top) * canvas.height) / height };
  };
  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, placeOf(event));
  });
  canvas.addEventListener('pointermove', (event) => {
    moves.point(placeOf(event));
    if (!held.has(event.pointerId)) return;
    const before = middleOf([...held.values()]);
    held.set(event.pointerId, placeOf(event));
    const after = middleOf([...held.values()]);
    moves.pan(after.x - before.x, after.y - before.y);
    if (before.spread > 0 && after.spread > 0) moves.zoom(after.spread / before.spread, after.x, after.y);
  });
  for (const end of ['pointerup', 'pointercancel'] as const) {
    canvas.addEventListener(end, (event) => held.delete(event.pointerId));
  }
  canvas.addEventListener('pointerleave', () => moves.point());
  canvas.addEventListener('dblclick', () => moves.fit());
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    const { x, y } = placeOf(event);
    // A pinch on a touchpad comes as small turns with Control held.
    moves.zoom(2 ** Math.max(-1, Math.min(1, -pixels / (event.ctrlKey ? 80 : 300))), x, y);
  };
  canvas.addEventListener('wheel', onWheel, { passive: false });
}

/** Gives what each key does, for buttons that do the same. */
export function followGestures(canvas: HTMLCanvasElement, moves: Moves): Record<'+' | '-' | '0', () => void> {
  followPointers(canvas, moves);
  const zoom = (factor: number) => () => moves.zoom(factor, canvas.width / 2, canvas.height / 2);
  const pan = (right: number, down: number) => () => moves.pan(right * canvas.height, down * canvas.height);
  const keys = {
    ArrowLeft: pan(keyPan, 0),
    ArrowRight: pan(-keyPan, 0),
    ArrowUp: pan(0, keyPan),
    ArrowDown: pan(0, -keyPan),
    '+': zoom(keyZoom),
    '=': zoom(keyZoom),
    '-': zoom(1 / keyZoom),
    '0': () => moves.fit(),
  };
  canvas.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key as keyof typeof keys]();
    moves.point({ x: canvas.width / 2, y: canvas.height / 2 });
  });
  return keys;
}
