// Filters with the meanings of scipy.ndimage, for arrays of single numbers with 1 to 3 axes. Each gives a new array.
// Weighted sums and means are computed in f32, so they refuse i32, u32 and 64-bit cells: cast those first.
import type { DeviceArray } from './array.js';
import type { Scalar, Shape } from './cells.js';
import { derive } from './derive.js';
import type { Control } from './engine.js';
import type { Mode } from './kernel.js';

/** One item for all the filtered axes, or one for each. */
export type PerAxis<T> = T | readonly T[];

/**
 * Weights, or a footprint, which covers the cells that are not zero. It has an axis for each filtered axis: as nested
 * lists, or as a shape with its values in row-major order, all ones by default.
 */
export type FilterWindow =
  | ArrayLike<number>
  | readonly ArrayLike<number>[]
  | readonly (readonly ArrayLike<number>[])[]
  | { shape: Shape; values?: ArrayLike<number> };

export interface FilterOptions extends Control {
  /** 'reflect' by default. */
  mode?: PerAxis<Mode>;
  /** What lies outside, where the mode is 'constant'. */
  cval?: number;
  /** Those to filter; by default, all. */
  axes?: number | readonly number[];
  /** By default, the input's type. Integers are truncated toward zero, and wrap. */
  output?: Scalar;
}

export interface WindowOptions extends FilterOptions {
  /** Shifts the window toward lower indices. */
  origin?: PerAxis<number>;
}

export interface LineOptions extends Omit<WindowOptions, 'axes'> {
  /** By default, the last. */
  axis?: number;
}

export interface GradientOptions extends FilterOptions {
  /** Of the derivative; by default, the last. */
  axis?: number;
}

export interface GaussianOptions extends FilterOptions {
  /** An axis with 0 is left alone. */
  sigma: PerAxis<number>;
  /** Of the derivative. */
  order?: PerAxis<number>;
  /** The radius in sigmas; 4 by default. */
  truncate?: number;
  /** In cells. Unless null, it overrides `truncate`. */
  radius?: PerAxis<number | null>;
}

/** The sides of a box, or a footprint. */
export type FootprintOptions = WindowOptions &
  ({ size: PerAxis<number>; footprint?: undefined } | { footprint: FilterWindow; size?: undefined });

/** A cell of the input or the mask is true unless it is zero. */
export interface MorphologyOptions extends Pick<WindowOptions, keyof Control | 'axes' | 'origin'> {
  /** By default, a cell and those that share a face with it. */
  structure?: FilterWindow;
  /** 1 by default. Below 1: until nothing changes. */
  iterations?: number;
  /** Only its true cells may change. */
  mask?: DeviceArray;
  borderValue?: boolean;
  /** 'bool' by default. */
  output?: Scalar;
}

/** The sum of each window times the weights. */
export function correlate(array: DeviceArray, weights: FilterWindow, options?: WindowOptions): Promise<DeviceArray> {
  return derive('correlate', array, options, { weights });
}

/** `correlate` with the weights reversed. */
export function convolve(array: DeviceArray, weights: FilterWindow, options?: WindowOptions): Promise<DeviceArray> {
  return derive('convolve', array, options, { weights });
}

/** `correlate` along one axis. */
export function correlate1d(
  array: DeviceArray,
  weights: ArrayLike<number>,
  options?: LineOptions,
): Promise<DeviceArray> {
  return derive('correlate1d', array, options, { weights });
}

/** `convolve` along one axis. */
export function convolve1d(
  array: DeviceArray,
  weights: ArrayLike<number>,
  options?: LineOptions,
): Promise<DeviceArray> {
  return derive('convolve1d', array, options, { weights });
}

/** A Gaussian blur, or a derivative of one. */
export function gaussianFilter(array: DeviceArray, options: GaussianOptions): Promise<DeviceArray> {
  return derive('gaussianFilter', array, options);
}

/** The mean of a box. */
export function uniformFilter(
  array: DeviceArray,
  options: WindowOptions & { size: PerAxis<number> },
): Promise<DeviceArray> {
  return derive('uniformFilter', array, options);
}

/** The derivative along one axis, smoothed by 1, 2, 1 along the other filtered axes. */
export function sobel(array: DeviceArray, options?: GradientOptions): Promise<DeviceArray> {
  return derive('sobel', array, options);
}

/** The derivative along one axis, smoothed by 1, 1, 1 along the other filtered axes. */
export function prewitt(array: DeviceArray, options?: GradientOptions): Promise<DeviceArray> {
  return derive('prewitt', array, options);
}

/** The sum of the second differences along the filtered axes. */
export function laplace(array: DeviceArray, options?: FilterOptions): Promise<DeviceArray> {
  return derive('laplace', array, options);
}

/** Exact for every type. A window that holds a NaN gives an unspecified result. */
export function minimumFilter(array: DeviceArray, options: FootprintOptions): Promise<DeviceArray> {
  return derive('minimumFilter', array, options);
}

/** Exact for every type. A window that holds a NaN gives an unspecified result. */
export function maximumFilter(array: DeviceArray, options: FootprintOptions): Promise<DeviceArray> {
  return derive('maximumFilter', array, options);
}

/** Of an even number of cells, the upper of the middle two. */
export function medianFilter(array: DeviceArray, options: FootprintOptions): Promise<DeviceArray> {
  return derive('medianFilter', array, options);
}

/** Rank 0 is the minimum, and -1 the maximum. */
export function rankFilter(array: DeviceArray, options: FootprintOptions & { rank: number }): Promise<DeviceArray> {
  return derive('rankFilter', array, options);
}

/** True where all that the structure covers is. */
export function binaryErosion(array: DeviceArray, options?: MorphologyOptions): Promise<DeviceArray> {
  return derive('binaryErosion', array, options);
}

/** True where the structure, placed on a true cell, reaches. */
export function binaryDilation(array: DeviceArray, options?: MorphologyOptions): Promise<DeviceArray> {
  return derive('binaryDilation', array, options);
}
