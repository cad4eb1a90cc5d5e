import { DeviceArray } from './array.js';
import type { ArrayInfo, Plan, Storage } from './array.js';
import { numbersOf } from './cells.js';
import type { CellType, Data, Shape } from './cells.js';
import { call } from './engine.js';
import type { Control } from './engine.js';
import { InputError } from './errors.js';
import { Kernel } from './kernel.js';
import { Resource } from './resource.js';

/** The limits that widegrid plans by, under their WebGPU names. */
export type Limits = Readonly<Record<string, number>>;

export interface DeviceOptions {
  /** The page's own device, to share. Every call then submits its work before it resolves. */
  gpu?: GPUDevice;
  /** The adapter's best, or exactly what WebGPU guarantees, with no optional feature. */
  limits?: 'native' | 'default' | 'compat';
  /** Single limits to lower. */
  limit?: Limits;
  storage?: Storage;
  /** The most device memory to use, in bytes or as '2GiB'. Larger jobs stream. */
  memory?: number | string;
  /** Hears one-line notes, such as that numbers were rounded. By default they go to the console. */
  onNote?: (line: string) => void;
}

export interface Adapter {
  name: string;
  description: string;
  kind: 'discrete' | 'integrated' | 'other' | 'cpu';
  subgroups: boolean;
  limits: Limits;
}

export interface DeviceStats {
  /** By arrays. */
  bytesInUse: number;
  /** Freed by arrays and kept for reuse; see `trim`. */
  bytesKept: number;
  peakBytes: number;
  shaders: number;
  dispatches: number;
  submissions: number;
}

export interface ArrayOptions extends Control {
  /** By default, one axis. */
  shape?: Shape;
  /** By default, that of the typed array, or 'f32' for a plain list. */
  type?: CellType;
  storage?: Storage;
}

interface DeviceInfo {
  handle: number;
  gpu: GPUDevice;
  adapter: Adapter;
  limits: Limits;
}

/** A WebGPU device. Destroying it destroys its arrays and kernels, and the GPUDevice unless that is the page's. */
export class Device extends Resource {
  readonly gpu: GPUDevice;
  readonly adapter: Adapter;
  /** After the options. */
  readonly limits: Limits;

  private constructor(info?: DeviceInfo) {
    if (!info?.handle) throw new InputError('a device is made by await Device.open()');
    super('device', info.handle);
    this.gpu = info.gpu;
    this.adapter = info.adapter;
    this.limits = info.limits;
  }

  /** Loads the engine on first use. Rejects with DeviceError if the browser has no WebGPU. */
  static async open(options: DeviceOptions = {}): Promise<Device> {
    const {
      onNote = (line: string) => {
        console.info(`widegrid: ${line}`);
      },
    } = options;
    // Later, so that nothing it throws unwinds the engine's stack.
    const note = (line: string): void => {
      queueMicrotask(() => {
        onNote(line);
      });
    };
    return new Device(await call('open', { options, note }));
  }

  zeros(shape: Shape, type: CellType = 'f32', options?: { storage?: Storage }): Promise<DeviceArray> {
    return this.makeArray('zeros', { shape, type, options });
  }

  /** An array of these numbers, which must not change until the promise settles. Each must fit the type. */
  async array(data: Data, options: ArrayOptions = {}): Promise<DeviceArray> {
    if (Array.isArray(options)) throw new InputError('the shape goes among the options: { shape: [...] }');
    const numbers = numbersOf(data);
    const type = options.type ?? (Array.isArray(data) ? 'f32' : numbers.scalar);
    return this.makeArray('array', { ...numbers, options: { ...options, type } }, options);
  }

  /** Parses a kernel file. `name` is for messages. Rejects with KernelError. */
  async kernel(source: string, name = 'kernel.wgsl'): Promise<Kernel> {
    return new Kernel(this, await call('kernel', { device: this, source, name }));
  }

  /**
   * An array whose cells are a buffer's bytes from `offset` on, laid out as WGSL's `array<T>`. The buffer needs
   * the usages STORAGE, COPY_SRC and COPY_DST. It holds the result after every call.
   */
  wrapBuffer(buffer: GPUBuffer, shape: Shape, type: CellType = 'f32', offset = 0): Promise<DeviceArray> {
    return this.makeArray('wrapBuffer', { buffer, shape, type, offset });
  }

  /**
   * An array with a cell for each texel of a 2-D texture. The texture needs the usages TEXTURE_BINDING,
   * STORAGE_BINDING, COPY_SRC and COPY_DST. It holds the result after every call.
   */
  wrapTexture(texture: GPUTexture): Promise<DeviceArray> {
    return this.makeArray('wrapTexture', { texture });
  }

  /** The plan that a new array would get. */
  plan(shape: Shape, type: CellType = 'f32'): Promise<Plan> {
    return call('planNew', { device: this, shape, type });
  }

  /** Waits for all queued work. */
  sync(): Promise<void> {
    return call('sync', { device: this });
  }

  /** Gives back the memory that is kept for reuse. */
  trim(): Promise<void> {
    return call('trim', { device: this });
  }

  stats(): Promise<DeviceStats> {
    return call('stats', { device: this });
  }

  /** @internal Queues a command that takes `device` and hands over a new array. */
  async makeArray(command: string, args: object, control?: Control): Promise<DeviceArray> {
    return new DeviceArray(this, await call<ArrayInfo>(command, { device: this, ...args }, control));
  }
}
