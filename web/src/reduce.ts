// Reductions, running sums and histograms, of arrays whose cells are single numbers.
import { DeviceArray } from './array.js';
import type { ArrayInfo } from './array.js';
import { allocate } from './cells.js';
import { derive } from './derive.js';
import { call } from './engine.js';
import type { Control } from './engine.js';

/** Reduces all cells to one number. */
export interface OverAll extends Control {
  axis?: undefined;
}

/** Reduces some axes, to a new array of the others. */
export interface AlongAxes extends Control {
  /** Negative ones count from the end. */
  axis: number | readonly number[];
}

export interface ReduceOptions extends Control {
  axis?: number | readonly number[] | undefined;
}

/** Gives a `Result` for the whole array, or a new array with `axis`. An integer from 2^53 on is a BigInt. */
export interface Reduction<Result> {
  (array: DeviceArray, options?: OverAll): Promise<Result>;
  (array: DeviceArray, options: AlongAxes): Promise<DeviceArray>;
  (array: DeviceArray, options?: ReduceOptions): Promise<Result | DeviceArray>;
}

/**
 * An associative and commutative operation in the kernel language: an expression in `a` and `b`, such as 'a ^ b', or
 * declarations that include `fn combine(a: T, b: T) -> T`. T is the type that kernels see the cells as, and that of
 * the result. `name` is the file name in messages.
 */
export type Operator = string | { source: string; name?: string };

type Reduced = number | bigint | DeviceArray;

async function reduced(
  command: string,
  array: DeviceArray,
  options: ReduceOptions | undefined,
  args: object,
): Promise<Reduced> {
  const result = await call<number | bigint | ArrayInfo>(command, { array, options, ...args }, options);
  return typeof result === 'object' ? new DeviceArray(array.device, result) : result;
}

function reduction<Result>(how: string): Reduction<Result> {
  return ((array, options) => reduced('reduce', array, options, { how })) as Reduction<Result>;
}

/** Integers and bools are summed exactly, modulo 2^64, as i64 or u64. Floats keep their type; f64 is refused. */
export const sum: Reduction<number | bigint> = reduction('sum');
/** Of integers and bools, the exact mean rounded to f64. Of no cells, NaN. Cells of f64 are refused. */
export const mean: Reduction<number> = reduction('mean');
/** NaN if any cell is. */
export const min: Reduction<number | bigint> = reduction('min');
/** NaN if any cell is. */
export const max: Reduction<number | bigint> = reduction('max');
/** The row-major position of the first least cell, or of the first NaN. With `axis`, as i64. */
export const argmin: Reduction<number> = reduction('argmin');
/** The row-major position of the first greatest cell, or of the first NaN. With `axis`, as i64. */
export const argmax: Reduction<number> = reduction('argmax');
/** With `axis`, as i64. */
export const countNonzero: Reduction<number> = reduction('count');

/** Combines the cells by `operator`. A mistake in it rejects with KernelError, whose diagnostics give its line. */
export function reduce(array: DeviceArray, operator: Operator, options?: OverAll): Promise<number>;
export function reduce(array: DeviceArray, operator: Operator, options: AlongAxes): Promise<DeviceArray>;
export function reduce(array: DeviceArray, operator: Operator, options?: ReduceOptions): Promise<number | DeviceArray>;
export function reduce(array: DeviceArray, operator: Operator, options?: ReduceOptions): Promise<Reduced> {
  return reduced('reduceBy', array, options, { operator });
}

export interface CumsumOptions extends Control {
  /** By default, all cells in row-major order, in a result of one axis. */
  axis?: number;
  /** Whether each sum leaves its own cell out, so that the first is zero. */
  exclusive?: boolean;
}

/** Running sums, of the types that `sum` gives. Floats may round differently from one call to the next. */
export function cumsum(array: DeviceArray, options?: CumsumOptions): Promise<DeviceArray> {
  return derive('cumsum', array, options);
}

/** `bins` of equal width, 10 by default, over `range`, by default from the least cell to the greatest; or the edges. */
export type HistogramOptions = Control &
  ({ bins?: number; range?: readonly [first: number, last: number] } | { bins: ArrayLike<number>; range?: undefined });

export interface Histogram {
  /** Exact. A bin holds its lower edge but not its upper one; the last holds both. */
  counts: Float64Array<ArrayBuffer>;
  /** One more than the bins. */
  edges: Float64Array<ArrayBuffer>;
}

/** As numpy.histogram. NaN and the cells outside the edges are not counted. */
export function histogram(array: DeviceArray, options?: HistogramOptions): Promise<Histogram> {
  return call('histogram', { array, options, allocator: (length: number) => allocate('f64', length) }, options);
}
