// Everything that widegrid throws derives from WidegridError. The class says whose fault it is.

export class WidegridError extends Error {
  override name = 'WidegridError';
}

/** The caller's mistake: an argument, an option or the contents of a file. */
export class InputError extends WidegridError {
  override name = 'InputError';
}

export interface Diagnostic {
  severity: 'error' | 'warning' | 'note';
  file: string;
  /** From 1; 0 when the message concerns the whole file. */
  line: number;
  /** From 1, in characters. */
  column: number;
  /** Characters to underline. */
  length: number;
  message: string;
  /** What to do about it; may be empty. */
  help: string;
}

/** A kernel that cannot be compiled. The message shows its diagnostics: an error, then its notes. */
export class KernelError extends InputError {
  override name = 'KernelError';
  diagnostics: readonly Diagnostic[] = [];
}

/** A file, or the engine itself, could not be read or written. */
export class IoError extends WidegridError {
  override name = 'IoError';
}

/** WebGPU is missing, or its device refused or failed. */
export class DeviceError extends WidegridError {
  override name = 'DeviceError';
}

/** An allocation failed. The device and its arrays remain usable. */
export class OutOfMemoryError extends DeviceError {
  override name = 'OutOfMemoryError';
}

/** The device is gone, and its arrays with it. Open another. */
export class DeviceLostError extends DeviceError {
  override name = 'DeviceLostError';
}

/** A bug in widegrid. */
export class InternalError extends WidegridError {
  override name = 'InternalError';
}
