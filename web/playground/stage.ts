// The picture: its viewport, its scale and the cell under the pointer.
import { draw, panned, probe, rangeOf, zoomed } from 'widegrid';
import type { DrawOptions, Style, Subject, Viewport, ViewOptions } from 'widegrid';
import { byId } from './dom.js';
import { followGestures } from './gestures.js';
import type { Point } from './gestures.js';

type Range = readonly [number, number];
type Move = (subject: Subject, view: ViewOptions) => Promise<Viewport>;

/** Milliseconds between two looks at the range of a moving picture. */
const rangePeriod = 300;
/** Within every device's textures. */
const mostPixels = 4096;
/** On a phone, the colour bar would take a third of the picture. */
const leastWidthWithBar = 480;

/** The scale stays while it is about right, so that the colours do not flicker. */
function steadied(held: Range | undefined, found: Range): Range {
  if (!held) return found;
  const slack = 0.15 * (held[1] - held[0]);
  return Math.abs(found[0] - held[0]) < slack && Math.abs(found[1] - held[1]) < slack ? held : found;
}

export class Stage {
  readonly #canvas = byId('canvas', HTMLCanvasElement);
  readonly #colormap = byId('colormap', HTMLSelectElement);
  #viewport: Viewport = {};
  #moves: Move[] = [];
  #pointer?: Point;
  #range?: Range;
  #rangeTime = 0;
  #stale = true;

  /** `wake` asks for a call of `update`. */
  constructor(private readonly wake: () => void) {
    const move = (next: Move): void => {
      this.#moves.push(next);
      this.invalidate();
    };
    const keys = followGestures(this.#canvas, {
      pan: (right, down) => move((subject, view) => panned(subject, right, down, view)),
      zoom: (factor, x, y) => move((subject, view) => zoomed(subject, factor, x, y, view)),
      fit: () => this.fit(),
      point: (place) => {
        this.#pointer = place;
        wake();
      },
    });
    byId('zoom-in').onclick = keys['+'];
    byId('zoom-out').onclick = keys['-'];
    byId('fit').onclick = keys['0'];
    this.#colormap.onchange = () => this.invalidate();
    new ResizeObserver(() => this.invalidate()).observe(this.#canvas);
  }

  get style(): Style {
    return { colormap: this.#colormap.value || undefined };
  }

  fit(): void {
    this.#moves = [() => Promise.resolve({})];
    this.invalidate();
  }

  invalidate(): void {
    this.#stale = true;
    this.wake();
  }

  /** The cells changed, by a step of an animation if `smoothly`. */
  changed(smoothly: boolean): void {
    if (!smoothly) this.#range = undefined;
    this.#stale = true;
    if (performance.now() - this.#rangeTime > rangePeriod || !smoothly) this.#rangeTime = -Infinity;
  }

  #drawing(): DrawOptions {
    const colorbar = this.#canvas.clientWidth >= leastWidthWithBar;
    return { ...this.style, range: this.#range, viewport: this.#viewport, colorbar };
  }

  #view(): ViewOptions {
    const { width, height } = this.#canvas;
    return { ...this.#drawing(), width, height };
  }

  async #draw(subject: Subject): Promise<void> {
    const { clientWidth, clientHeight } = this.#canvas;
    // Each pixel costs a software adapter too much for a dense screen's.
    const density = subject.device.adapter.kind === 'cpu' ? 1 : devicePixelRatio;
    const scale = Math.min(density, mostPixels / Math.max(clientWidth, clientHeight));
    if (this.#rangeTime < 0) {
      this.#range = steadied(this.#range, await rangeOf(subject));
      this.#rangeTime = performance.now();
    }
    const [width = 1, height = 1] = [clientWidth, clientHeight].map((side) => Math.max(1, Math.round(side * scale)));
    if (width !== this.#canvas.width || height !== this.#canvas.height) Object.assign(this.#canvas, { width, height });
    for (const move of this.#moves.splice(0)) this.#viewport = await move(subject, this.#view());
    await draw(this.#canvas, subject, this.#drawing());
    await subject.device.sync();
  }

  /** Draws what has changed, and waits for the device. */
  async update(subject: Subject): Promise<void> {
    if (this.#stale) {
      this.#stale = false;
      await this.#draw(subject);
    }
    const cell = this.#pointer && (await probe(subject, this.#pointer.x, this.#pointer.y, this.#view()));
    byId('probe').textContent = cell ? `[${cell.index.join(', ')}] = ${cell.value}` : '';
  }
}
