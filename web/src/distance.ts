// Exact Euclidean distance transforms of masks with 1 to 3 axes and any scalar type. A site is a cell that is zero.
import { DeviceArray } from './array.js';
import type { ArrayInfo } from './array.js';
import { derive } from './derive.js';
import { call } from './engine.js';
import type { Control } from './engine.js';

export interface DistanceOptions extends Control {
  /** The spacing of cells along each axis, or one for all. */
  sampling?: number | readonly number[];
  /** Of the distances; 'f64' by default. Choose 'f32' to compute with them. */
  type?: 'f32' | 'f64';
}

export interface NearestSites {
  distances: DeviceArray;
  /** i32, of shape [rank, ...]: the coordinates of a nearest site of each cell, or -1 if there is none. */
  indices: DeviceArray;
}

/** The distance from each cell to the nearest one that is zero. If there is none, all are infinite. */
export function distanceTransform(mask: DeviceArray, options?: DistanceOptions): Promise<DeviceArray> {
  return derive('distanceTransform', mask, options);
}

/** `distanceTransform`, with the cells that are nearest. */
export async function nearestSites(mask: DeviceArray, options?: DistanceOptions): Promise<NearestSites> {
  const sites = await call<Record<keyof NearestSites, ArrayInfo>>('nearestSites', { array: mask, options }, options);
  return {
    distances: new DeviceArray(mask.device, sites.distances),
    indices: new DeviceArray(mask.device, sites.indices),
  };
}

/** The distance to the nearest cell on the other side of the mask's edge: negative where the mask is set. */
export function signedDistance(mask: DeviceArray, options?: DistanceOptions): Promise<DeviceArray> {
  return derive('signedDistance', mask, options);
}
