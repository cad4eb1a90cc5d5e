// Arrays that are made on the device.
import { DeviceArray } from './array.js';
import type { CellType, Scalar, Shape, Value } from './cells.js';
import type { Device } from './device.js';
import { call } from './engine.js';
import type { Control } from './engine.js';

type Float = 'f16' | 'f32' | 'f64';

/** Floats, by default f32, from `low`, by default 0, up to but without `high`, by default 1. */
export interface Uniform {
  distribution?: 'uniform';
  type?: Float;
  low?: number;
  high?: number;
}

/** Floats, by default f32, with a mean of 0 and a deviation of 1 by default. */
export interface Normal {
  distribution: 'normal';
  type?: Float;
  mean?: number;
  deviation?: number;
}

/** From `low` up to but without `high`, all equally likely. An end that is left out is that of the type's range. */
export interface Integers {
  distribution: 'integers';
  type: Exclude<Scalar, Float | 'unorm8'>;
  low?: number | bigint;
  high?: number | bigint;
}

export type RandomOptions = (Uniform | Normal | Integers) &
  Control & {
    /** Below 2^64. It is 0 by default, so calls without one repeat each other. */
    seed?: number | bigint;
  };

/** A cell depends only on the options and its row-major position: not on the shape, the paging or the device. */
export async function random(device: Device, shape: Shape, options?: RandomOptions): Promise<DeviceArray> {
  return new DeviceArray(device, await call('random', { device, shape, options }, options));
}

/** An array with `value` in every cell. The type is 'f32' by default. */
export async function full(
  device: Device,
  shape: Shape,
  value: Value,
  options?: Control & { type?: CellType },
): Promise<DeviceArray> {
  return new DeviceArray(device, await call('full', { device, shape, value, options }, options));
}
