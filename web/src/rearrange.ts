// Moving cells of any type about, with NumPy's meanings. Results are new arrays, never views.
// A call that is stopped leaves its target partly written.
import type { DeviceArray } from './array.js';
import type { CellType, Shape, Value } from './cells.js';
import { derive } from './derive.js';
import { call } from './engine.js';
import type { Control } from './engine.js';

/** Python's start:stop:step. Negative ends count from the end of the axis, and ends past it are clipped. */
export interface Slice {
  start?: number;
  stop?: number;
  step?: number;
}

/**
 * What stands between NumPy's square brackets: as text, such as '10:20, ::-2, 3', or as a list. A number picks one
 * position and drops its axis, '...' is all of each axis that is not named, and null is a new axis of one cell.
 */
export type Slices = string | readonly (number | Slice | '...' | null)[];

/** The same cells in the same row-major order. */
export function reshape(array: DeviceArray, shape: Shape, options?: Control): Promise<DeviceArray> {
  return derive('reshape', array, options, { shape });
}

/** The same numbers in other cells: last axes become vectors or arrays and back, and u8 becomes unorm8 and back. */
export function regroup(array: DeviceArray, type: CellType, options?: Control): Promise<DeviceArray> {
  return derive('regroup', array, options, { type });
}

/** Axis i of the result is the array's `axes[i]`. By default, the axes are reversed. */
export function transpose(array: DeviceArray, options?: Control & { axes?: readonly number[] }): Promise<DeviceArray> {
  return derive('transpose', array, options);
}

/** Repeats the array along new leading axes, and along its axes of one cell. */
export function broadcast(array: DeviceArray, shape: Shape, options?: Control): Promise<DeviceArray> {
  return derive('broadcast', array, options, { shape });
}

/** A copy of array[slices]. */
export function slice(array: DeviceArray, slices: Slices, options?: Control): Promise<DeviceArray> {
  return derive('slice', array, options, { slices });
}

/** target[slices] = source. The source has the target's type, is broadcast, and may be the target. */
export function assign(target: DeviceArray, slices: Slices, source: DeviceArray, options?: Control): Promise<void> {
  return call('assign', { target, slices, source, options }, options);
}

/** target[slices] = value; by default, for every cell. */
export function fill(target: DeviceArray, value: Value, options?: Control & { slices?: Slices }): Promise<void> {
  return call('fill', { target, value, options }, options);
}

/** The cells where `mask`, which has the same shape, is not zero, in row-major order. */
export function select(array: DeviceArray, mask: DeviceArray, options?: Control): Promise<DeviceArray> {
  return derive('select', array, options, { mask });
}

/**
 * The cells at `indices`, which have any integer type and count from the end if negative. Without `axis` they are
 * row-major positions, and the result has their shape. With it, their axes take its place.
 */
export function take(
  array: DeviceArray,
  indices: DeviceArray,
  options?: Control & { axis?: number },
): Promise<DeviceArray> {
  return derive('take', array, options, { indices });
}

/**
 * Writes `values` at row-major positions. Of equal indices the last wins. The values have the target's type, and
 * start over if they are fewer than the indices.
 */
export function scatter(
  target: DeviceArray,
  indices: DeviceArray,
  values: DeviceArray,
  options?: Control,
): Promise<void> {
  return call('scatter', { target, indices, values, options }, options);
}
