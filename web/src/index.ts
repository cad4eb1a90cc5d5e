/// <reference types="@webgpu/types" preserve="true" />
export { DeviceArray } from './array.js';
export type { Box, Page, Plan, Storage } from './array.js';
export type { CellType, Data, Scalar, Shape, TypedArray, TypedArrays, Value } from './cells.js';
export { Device } from './device.js';
export type { Adapter, ArrayOptions, DeviceOptions, DeviceStats, Limits } from './device.js';
export type { Control } from './engine.js';
export * from './errors.js';
export { load, save } from './files.js';
export type { LoadOptions, SaveOptions } from './files.js';
export { Kernel } from './kernel.js';
export type { Arguments, Boundary, Mode, Parameter, RunOptions, RunReport } from './kernel.js';
export { draw } from './draw.js';
export { Simulation } from './simulation.js';
export * from './simulations.js';
export * from './view.js';
