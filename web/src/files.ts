// .npy and PNG files. The library reads and writes the cells; this file moves their bytes.
import { DeviceArray } from './array.js';
import type { ArrayInfo, Storage } from './array.js';
import type { CellType } from './cells.js';
import type { Device } from './device.js';
import { enqueue, snapshot } from './engine.js';
import type { Control, Send } from './engine.js';
import { InputError, IoError, OutOfMemoryError } from './errors.js';
import { checkPngSize, decodePng, encodePng } from './png.js';
import type { Picture } from './png.js';

export interface LoadOptions extends Control {
  /** By default, the file's own. Each value must fit. Vectors and arrays take up the file's last axes. */
  type?: CellType;
  storage?: Storage;
}

export interface SaveOptions extends Control {
  /** By default 'npy', which holds any array. PNG holds up to 256 MiB of u8, unorm8, u16 or bool. */
  format?: 'npy' | 'png';
}

/** What the engine calls to get `length` bytes from each of the offsets, one run after another. */
type Read = (offsets: number[], length: number) => Promise<Uint8Array>;
/** What the engine calls with a view of its heap, which must be copied at once. */
type Write = (bytes: Uint8Array<ArrayBuffer>) => Promise<void>;

// By how they start. The library's reader names further kinds.
const foreign = [
  [/^PK/, 'an .npz or zip archive'],
  [/^(II[*+]|MM.[*+])/, 'a TIFF image'],
  [/^\xff\xd8\xff/, 'a JPEG image'],
  [/^GIF8/, 'a GIF image'],
  [/^RIFF....WEBP/s, 'a WebP image'],
] as const;

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The arguments that tell the engine where the cells are. */
async function open(file: Blob, name: string): Promise<{ size: number; read: Read; picture?: Picture }> {
  const read: Read = async (offsets, length) =>
    new Uint8Array(await new Blob(offsets.map((offset) => file.slice(offset, offset + length))).arrayBuffer());
  const start = String.fromCharCode(...(await read([0], 12)));
  const kind = foreign.find(([signature]) => signature.test(start))?.[1];
  if (kind) throw new InputError(`it is ${kind}; only .npy and PNG files can be loaded`);
  // A damaged file is best explained by the reader of the format that it was meant to have.
  const png = /^.{1,3}PNG/s.test(start) || (/\.png$/i.test(name) && !start.includes('NUMPY'));
  if (!png) return { size: file.size, read };
  const { picture, cells } = await decodePng(file);
  const fromCells: Read = ([offset = 0], length) => Promise.resolve(cells.subarray(offset, offset + length));
  return { size: cells.length, read: fromCells, picture };
}

/**
 * Reads a .npy or PNG file, whichever its first bytes say that it is. A .npy file passes through in slabs and
 * may have any size. A PNG may hold 256 MiB of cells, and has the shape (H, W) or (H, W, C).
 */
export function load(device: Device, source: Blob, options: LoadOptions = {}): Promise<DeviceArray> {
  const given = snapshot(options);
  return enqueue(async (send) => {
    // By its tag, since a file from another frame has another class.
    if (!/^\[object (Blob|File)]$/.test(Object.prototype.toString.call(source))) {
      throw new InputError("'source' must be a File or a Blob; for a URL, pass await (await fetch(url)).blob()");
    }
    const name = (source as Partial<File>).name ?? 'the blob';
    const cells = await open(source, name).catch((cause: unknown) => {
      const Kind = cause instanceof InputError ? InputError : cause instanceof RangeError ? OutOfMemoryError : IoError;
      throw new Kind(`cannot read ${name}: ${messageOf(cause)}`, { cause });
    });
    return new DeviceArray(device, await send<ArrayInfo>('load', { device, name, options: given, ...cells }, given));
  });
}

async function writeFile(send: Send, array: DeviceArray, options: SaveOptions, write: Write): Promise<void> {
  const picture = await send<Picture | undefined>('checkSave', { array, options });
  if (!picture) return send('save', { array, header: true, write }, options);
  const cells = new Uint8Array(checkPngSize(picture));
  let filled = 0;
  const collect: Write = (bytes) => {
    cells.set(bytes, filled);
    filled += bytes.length;
    return Promise.resolve();
  };
  await send('save', { array, header: false, write: collect }, options);
  await write(await encodePng(picture, cells));
}

async function toBlob(send: Send, array: DeviceArray, options: SaveOptions): Promise<Blob> {
  const parts: Blob[] = [];
  await writeFile(send, array, options, async (bytes) => {
    const part = new Blob([bytes]);
    parts.push(part);
    // A browser that has no room for a blob says so only when it is read.
    await part
      .slice(-1)
      .arrayBuffer()
      .catch((cause: unknown) => {
        throw new IoError("the browser has no room for the blob; save to a stream with the option 'to'", { cause });
      });
  });
  return new Blob(parts, { type: options.format === 'png' ? 'image/png' : 'application/octet-stream' });
}

async function toStream(send: Send, array: DeviceArray, options: SaveOptions, to: WritableStream): Promise<void> {
  const writer = to.getWriter();
  const { signal } = options;
  // A stream that has stalled must not hold the queue once the caller gives up.
  let stop = (): void => undefined;
  const onAbort = (): void => {
    stop();
  };
  const wait = (step: Promise<void>): Promise<void> =>
    new Promise((resolve, reject) => {
      stop = () => {
        reject(new IoError('it was stopped'));
      };
      step.then(resolve, (cause: unknown) => {
        reject(new IoError(`the stream failed: ${messageOf(cause)}`, { cause }));
      });
      if (signal?.aborted) stop();
    });
  try {
    signal?.addEventListener('abort', onAbort);
    await writeFile(send, array, options, async (bytes) => wait(writer.write(bytes.slice())));
    await wait(writer.close());
  } catch (error) {
    const reason: unknown = signal?.aborted ? signal.reason : error;
    writer.abort(reason).catch(() => undefined);
    throw reason;
  } finally {
    writer.releaseLock();
    signal?.removeEventListener('abort', onAbort);
  }
}

/**
 * Writes the array to a stream, such as a FileSystemWritableFileStream, a slab at a time and no faster than the
 * stream takes them. The stream is closed on success and aborted on failure. It must not wait for another call of
 * widegrid's, since those wait for this one.
 */
export function save(array: DeviceArray, options: SaveOptions & { to: WritableStream }): Promise<void>;
/** The array as a file, after all earlier calls. */
export function save(array: DeviceArray, options?: SaveOptions): Promise<Blob>;
export async function save(array: DeviceArray, options: SaveOptions & { to?: unknown } = {}): Promise<unknown> {
  const given = snapshot(options);
  const { to } = given;
  if (to === undefined) return enqueue((send) => toBlob(send, array, given));
  if ((to as Partial<WritableStream> | null)?.locked !== false || !('getWriter' in (to as object))) {
    throw new InputError("'to' must be a WritableStream that is not locked");
  }
  return enqueue((send) => toStream(send, array, given, to as WritableStream));
}
