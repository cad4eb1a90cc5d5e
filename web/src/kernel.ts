import type { DeviceArray } from './array.js';
import type { Value } from './cells.js';
import type { Device } from './device.js';
import { call } from './engine.js';
import type { Control } from './engine.js';
import type { Diagnostic } from './errors.js';
import { Resource } from './resource.js';

/** What lies past an array's edge, with scipy.ndimage's meanings. */
export type Mode = 'reflect' | 'nearest' | 'mirror' | 'wrap' | 'constant';

/** One mode, or one for each axis. `fill` is the cell outside, where the mode is 'constant'. */
export type Boundary = Mode | `constant:${number}` | readonly Mode[] | { modes: Mode | readonly Mode[]; fill?: Value };

export type Arguments = Readonly<Record<string, DeviceArray | Value | undefined>>;

export interface Parameter {
  name: string;
  /** An array is in, out, inout, table or accum; a constant is `@const`. */
  kind: 'array' | 'value' | 'constant';
  type: string;
  /** In, out or inout. All such arrays share one shape. */
  cellwise: boolean;
  /** An array whose earlier contents matter. */
  input: boolean;
  /** An array that is written. */
  output: boolean;
  default?: Value;
}

export interface RunOptions extends Control {
  /** 1 by default, or a million with `until`. */
  steps?: number;
  /** What `iteration()` gives in the first step. */
  firstStep?: number;
  /** For every array; overrides `@boundary`. */
  boundary?: Boundary;
  /** For single arrays; overrides both. */
  boundaries?: Readonly<Record<string, Boundary>>;
  /** A condition on an accum of one cell, such as 'res<1e-6', tested `every` steps. `steps` is then the cap. */
  until?: string;
  every?: number;
  /** When to spend time on trying other schedules. */
  tuning?: 'auto' | 'never' | 'now';
  /** One of those that `schedules` lists. */
  schedule?: string;
}

export interface RunReport {
  steps: number;
  /** Trips through the arrays. */
  passes: number;
  pages: number;
  /** 0 unless the arrays streamed through the device. */
  slabs: number;
  /** Whether `until` held, and the last value of its accum. */
  converged: boolean;
  residual: number;
  schedule: string;
}

/** @internal */
export interface KernelInfo {
  handle: number;
  parameters: Parameter[];
  warnings: Diagnostic[];
}

/** A kernel file, ready to run on arrays of any size. */
export class Kernel extends Resource {
  readonly device: Device;
  readonly parameters: readonly Parameter[];
  /** About code that is valid, but rarely meant, such as `1 / 2`. The device has noted each. */
  readonly warnings: readonly Diagnostic[];

  /** @internal */
  constructor(device: Device, info: KernelInfo) {
    super('kernel', info.handle);
    this.device = device;
    this.parameters = info.parameters;
    this.warnings = info.warnings;
  }

  /** Resolves once the steps are queued on the device. Mistakes reject before any array changes. */
  run(args: Arguments, options?: RunOptions): Promise<RunReport> {
    return this.#send('run', args, options);
  }

  /** Compiles what a call would run, and gives the WGSL. With no arrays among `args`, it assumes large ones. */
  check(args: Arguments = {}, options?: RunOptions): Promise<string[]> {
    return this.#send('check', args, options);
  }

  /** The schedules that tuning would try for this call, the likeliest first. */
  schedules(args: Arguments, options?: RunOptions): Promise<string[]> {
    return this.#send('schedules', args, options);
  }

  #send<T>(command: string, args: Arguments, options?: RunOptions): Promise<T> {
    return call(command, { kernel: this, arguments: args, options }, options);
  }
}
