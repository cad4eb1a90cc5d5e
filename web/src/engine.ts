// The C++ library, compiled to WebAssembly. It runs one command at a time, in the order of the calls.
import * as errors from './errors.js';

/** What every call that may take long accepts among its options. */
export interface Control {
  /** Hears the fraction done, from 0 to 1. If it throws, the call stops and rejects with that. */
  onProgress?: (done: number) => void;
  /** Stops the call. The arrays that a stopped kernel writes hold cells from different steps. */
  signal?: AbortSignal;
}

interface Failure {
  name: keyof typeof errors;
  message: string;
  diagnostics?: errors.Diagnostic[];
}

type Reply = { result: unknown; error?: undefined } | { error: Failure };

export interface Engine {
  call(command: string, args: object): Reply | Promise<Reply>;
}

let engine: Engine | undefined;
let last: Promise<unknown> = Promise.resolve();

async function load(): Promise<Engine> {
  try {
    const glue = await ('Suspending' in WebAssembly ? import('./engine-jspi.js') : import('./engine-asyncify.js'));
    return await glue.default();
  } catch (cause) {
    throw new errors.IoError(`widegrid's WebAssembly could not be loaded: ${String(cause)}`, { cause });
  }
}

async function perform(command: string, args: object, { onProgress, signal }: Control): Promise<unknown> {
  engine ??= await load();
  signal?.throwIfAborted();
  // What the caller's functions throw must not unwind the engine's stack, so it waits here.
  const stops: unknown[] = [];
  const progress = (done: number): boolean => {
    try {
      onProgress?.(done);
      signal?.throwIfAborted();
    } catch (reason) {
      stops.push(reason);
    }
    return stops.length === 0;
  };
  const reply = await engine.call(command, onProgress || signal ? { ...args, progress } : args);
  if (stops.length > 0) throw stops[0];
  if (!reply.error) return reply.result;
  const error = new errors[reply.error.name](reply.error.message);
  if (error instanceof errors.KernelError) error.diagnostics = reply.error.diagnostics ?? [];
  throw error;
}

/** Runs a command now. Only a task that `enqueue` has started may use it. */
export type Send = <T>(command: string, args: object, control?: Control) => Promise<T>;

const send: Send = <T>(command: string, args: object, control?: Control) =>
  perform(command, args, control ?? {}) as Promise<T>;

/** Runs `task` once all earlier calls are done. No other call comes between its commands. */
export function enqueue<T>(task: (send: Send) => Promise<T>): Promise<T> {
  const result = last.then(() => task(send));
  last = result.catch(() => undefined);
  // A promise of its own, so that a failure which nobody awaits is still reported.
  return result.then((value) => value);
}

/** A copy of plain objects and lists, which a caller may change for its next call before this one starts. */
export function snapshot<T>(value: T, within: readonly unknown[] = []): T {
  // The engine refuses a value that holds itself, or nests this deep.
  if (typeof value !== 'object' || value === null || within.includes(value) || within.length > 40) return value;
  const path = [...within, value];
  if (Array.isArray(value)) return value.map((item: unknown) => snapshot(item, path)) as T;
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy = { ...value } as Record<string, unknown>;
  for (const key in copy) copy[key] = snapshot(copy[key], path);
  return copy as T;
}

/** Queues one command of web/binding. */
export const call: Send = (command, args, control) => {
  const given = snapshot(args);
  return enqueue((now) => now(command, given, control));
};
