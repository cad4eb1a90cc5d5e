import { allocate, carrierOf, numbersOf } from './cells.js';
import type { Data, Scalar, Shape, TypedArray, TypedArrays } from './cells.js';
import type { Device } from './device.js';
import { call } from './engine.js';
import type { Control } from './engine.js';
import { Resource } from './resource.js';

export type Storage = 'auto' | 'buffer' | 'texture';

/** How an array is cut into pages. */
export interface Plan {
  /** Off the device, the rest says how it would be paged there. */
  residence: 'device' | 'host';
  storage: 'buffer' | 'texture';
  /** The texel format, in textures. */
  format: string;
  /** The cells of a full page. Past rank 3, the leading axes count as one. */
  pageShape: Shape;
  pages: number;
  pageBytes: number;
  deviceBytes: number;
  /** The limit that sets the page size; empty when one page holds everything. */
  limit: string;
  limitValue: number;
}

/** Where one page is. It holds until the array is next given to a kernel, moved or destroyed. */
export interface Page {
  /** The cells that it owns. Past rank 3, the leading axes count as one. */
  start: Shape;
  shape: Shape;
  /** Where they start among the cells that it stores, and how many of those there is room for. */
  corner: Shape;
  room: Shape;
  buffer?: GPUBuffer;
  offset: number;
  size: number;
  texture?: GPUTexture;
  /** Whether the texture holds the page's bytes in one long run, not a row for each row. */
  folded: boolean;
  /** 1 if whole cells follow one another. Else each leaf of the cell has a plane of `capacity` values. */
  planes: number;
  capacity: number;
}

/** Part of an array: from `start`, by default the first cell, `shape` cells, by default all the rest. */
export interface Box extends Control {
  start?: Shape;
  shape?: Shape;
}

/** @internal What the engine's hand_over gives. */
export interface ArrayInfo {
  handle: number;
  shape: Shape;
  type: string;
  scalar: Scalar | undefined;
}

/** An array of any size on a device. */
export class DeviceArray extends Resource {
  readonly device: Device;
  readonly shape: Shape;
  /** Of a cell, as a kernel declares it: 'f32', 'vec4<u8>'. */
  readonly type: string;
  /** Of the numbers in a cell; undefined for records. */
  readonly scalar: Scalar | undefined;
  /** Cells. */
  readonly size: number;

  /** @internal */
  constructor(device: Device, info: ArrayInfo) {
    super('array', info.handle);
    this.device = device;
    this.shape = Object.freeze(info.shape);
    this.type = info.type;
    this.scalar = info.scalar;
    this.size = info.shape.reduce((cells, side) => cells * side, 1);
  }

  /** The cells, after all earlier calls. With `as`, they are converted, and each must fit. */
  read<S extends Scalar>(options: Box & { as: S }): Promise<TypedArrays[S]>;
  read(options?: Box): Promise<TypedArray>;
  async read(options: Box & { as?: Scalar } = {}): Promise<TypedArray> {
    const { as = this.scalar ?? 'u8', ...box } = options;
    const scalar = carrierOf(as);
    const allocator = (length: number): TypedArray | undefined => allocate(scalar, length);
    return call('read', { array: this, options: box, scalar, allocator }, box);
  }

  /**
   * Replaces cells. Numbers of another type are converted, and each must fit.
   * `data` must not change until the promise settles.
   */
  async write(data: Data, options: Box = {}): Promise<void> {
    await call('write', { array: this, options, ...numbersOf(data) }, options);
  }

  async clone(): Promise<DeviceArray> {
    return new DeviceArray(this.device, await call('clone', { array: this }));
  }

  /** How it is paged now. A kernel may page it anew. */
  plan(): Promise<Plan> {
    return call('plan', { array: this });
  }

  /** Moves the cells to another storage, on the device. */
  moveTo(storage: Storage): Promise<void> {
    return call('moveTo', { array: this, storage });
  }

  /** Submits the queued work, and lists the buffers or textures that hold the cells. */
  pages(): Promise<Page[]> {
    return call('pages', { array: this });
  }
}
