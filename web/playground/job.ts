import type { DeviceArray, Plan, Shape, Subject } from 'widegrid';

export interface Layout {
  shape: Shape;
  type: string;
  plan: Plan;
}

/** A kernel or a simulation, with its state on a device. */
export interface Job {
  readonly subject: Subject;
  readonly steps: number;
  /** What a step updates: so many of `unit`. */
  readonly size: number;
  readonly unit: string;
  step(count: number): Promise<void>;
  layout(): Promise<Layout>;
  /** Lends `use` the array that is to be saved. */
  withResult<T>(use: (array: DeviceArray) => Promise<T>): Promise<T>;
  destroy(): void;
}
