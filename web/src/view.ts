// A picture shows a plane of cells with row 0 at the top. Positions in it are in pixels from its top left corner.
import { DeviceArray } from './array.js';
import type { ArrayInfo } from './array.js';
import type { Shape } from './cells.js';
import { call } from './engine.js';
import type { Simulation } from './simulation.js';

/** What can be shown. A simulation brings a style of its own, which options override. */
export type Subject = DeviceArray | Simulation;

export interface Style {
  /**
   * What a cell is: a number or a vector's length, through the colour map; grey, RGB or RGBA; or a u32 word that
   * holds 32 cells of a row. By default it follows from the array.
   */
  show?: 'automatic' | 'values' | 'magnitude' | 'colour' | 'bits';
  /** One of `colormaps()`, or with '_r' after it, its reverse. By default, one that suits the values. */
  colormap?: string;
  /** The ends of the scale. By default those of the finite cells, which takes a pass over them and a wait. */
  range?: readonly [low: number, high: number];
  logarithmic?: boolean;
  /** Whether the scale is shown, if there is room. By default it is. */
  colorbar?: boolean;
  /** The spacing of contour lines, which start at zero. */
  contours?: number;
  /** The plane of a volume. By default, the middle one along axis 0. */
  sliceAxis?: number;
  slice?: number;
  /** With 'bits': the cells of a row, if its last word is not full. */
  columns?: number;
}

export interface Viewport {
  /** In cells; the first covers 0 to 1 on both axes. By default, the middle of the plane. */
  center?: readonly [row: number, column: number];
  /** At 1, the default, the whole plane just fits. */
  zoom?: number;
}

export interface DrawOptions extends Style {
  viewport?: Viewport;
}

export interface ViewOptions extends DrawOptions {
  /** In pixels, colour bar included. What is not given follows from the plane's aspect. */
  width?: number;
  height?: number;
}

export interface Probe {
  /** In the array, without a last axis of components. With 'bits', it counts cells. */
  index: Shape;
  /** '0.25', 'nan', '(255, 128, 0)'. */
  value: string;
}

/** A new array of (height, width) vec4<unorm8>: opaque sRGB, in the order of ImageData. */
export async function render(subject: Subject, options?: ViewOptions): Promise<DeviceArray> {
  const info = await call<ArrayInfo>('render', { subject, options });
  return new DeviceArray(subject.device, info);
}

/** The ends of the scale that a picture would have. Give them as `range` to hold them through an animation. */
export function rangeOf(subject: Subject, options?: ViewOptions): Promise<[low: number, high: number]> {
  return call('rangeOf', { subject, options });
}

/** The names that `colormap` takes. */
export function colormaps(): Promise<string[]> {
  return call('colormaps', {});
}

/** The cell at a position, if there is one. */
export function probe(subject: Subject, x: number, y: number, options?: ViewOptions): Promise<Probe | undefined> {
  return call('probe', { subject, x, y, options });
}

/** The viewport after the plane is dragged right and down. Its centre stays within the plane. */
export function panned(
  subject: Subject,
  right: number,
  down: number,
  options?: ViewOptions,
): Promise<Required<Viewport>> {
  return call('panned', { subject, right, down, options });
}

/** The viewport enlarged by `factor`, within useful bounds. What is at (x, y) stays there. */
export function zoomed(
  subject: Subject,
  factor: number,
  x: number,
  y: number,
  options?: ViewOptions,
): Promise<Required<Viewport>> {
  return call('zoomed', { subject, factor, x, y, options });
}
