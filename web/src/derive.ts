import { DeviceArray } from './array.js';
import type { ArrayInfo } from './array.js';
import { call } from './engine.js';
import type { Control } from './engine.js';

/** Queues a command that makes a new array of `array`. */
export async function derive(
  command: string,
  array: DeviceArray,
  options?: Control,
  args?: object,
): Promise<DeviceArray> {
  // The engine goes first: it refuses what is not an array.
  const info = await call<ArrayInfo>(command, { array, options, ...args }, options);
  return new DeviceArray(array.device, info);
}
