// Stable sorts in NumPy's order, of keys of any scalar type: NaN comes last, and -0 equals +0. Results are new arrays.
import { DeviceArray } from './array.js';
import type { ArrayInfo } from './array.js';
import { derive } from './derive.js';
import { call } from './engine.js';
import type { Control } from './engine.js';

export interface SortOptions extends Control {
  /** Each line along this axis, by default the last, is sorted by itself. With null, all cells are, into one axis. */
  axis?: number | null;
}

export interface SortedPairs {
  keys: DeviceArray;
  values: DeviceArray;
}

/** Ascending and stable, with NaN last. */
export function sort(keys: DeviceArray, options?: SortOptions): Promise<DeviceArray> {
  return derive('sort', keys, options);
}

/** For each place of `sort`'s result, the i64 position along the axis that its key comes from. */
export function argsort(keys: DeviceArray, options?: SortOptions): Promise<DeviceArray> {
  return derive('argsort', keys, options);
}

/** Sorts the keys, and moves each value with its key. The values have the keys' shape, and any type. */
export async function sortPairs(keys: DeviceArray, values: DeviceArray, options?: SortOptions): Promise<SortedPairs> {
  const sorted = await call<Record<keyof SortedPairs, ArrayInfo>>('sortPairs', { keys, values, options }, options);
  return { keys: new DeviceArray(keys.device, sorted.keys), values: new DeviceArray(keys.device, sorted.values) };
}
