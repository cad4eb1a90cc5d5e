// A PNG file's structure, checked, so that the decoder meets only what it handles safely.
import { InputError } from './errors.js';

type Bytes = Uint8Array<ArrayBuffer>;

export interface Header {
  width: number;
  height: number;
  depth: number;
  /** Of a pixel, as stored. */
  samples: number;
  indexed: boolean;
  interlaced: boolean;
}

export interface Chunks {
  palette?: Bytes;
  /** Of the palette's first colours. */
  alpha?: Bytes;
  /** The compressed rows. */
  stream: Blob;
}

const signature = '\x89PNG\r\n\x1a\n';
const headerEnd = 33;
const samplesOfColourType = [1, 0, 3, 1, 2, 0, 4];

export const damaged = (why: string): InputError => new InputError(`it is damaged or not a PNG file (${why})`);

const bytesOf = async (blob: Blob): Promise<Bytes> => new Uint8Array(await blob.arrayBuffer());
const textOf = (bytes: Bytes): string => String.fromCharCode(...bytes);
const wordAt = (bytes: Bytes, at: number): number => new DataView(bytes.buffer).getUint32(bytes.byteOffset + at);
const word = (value: number): number[] => [value >>> 24, value >>> 16, value >>> 8, value];

const crcTable = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crcOf(bytes: Bytes, start: number, end: number): number {
  let crc = -1;
  for (let at = start; at < end; at++) crc = (crc >>> 8) ^ (crcTable[(crc ^ (bytes[at] ?? 0)) & 255] ?? 0);
  return ~crc >>> 0;
}

/** Its data is undefined if it is optional and its checksum is wrong. */
function chunkAt(file: Bytes, at: number): { type: string; data?: Bytes; next: number } {
  const next = at + 12 + (at + 4 <= file.length ? wordAt(file, at) : 0);
  if (next > file.length) throw new InputError('it is truncated');
  const type = textOf(file.subarray(at + 4, at + 8));
  if (!/^[a-z]{4}$/i.test(type)) throw damaged('a chunk has no valid name');
  if (crcOf(file, at + 4, next - 4) === wordAt(file, next - 4)) {
    return { type, data: file.subarray(at + 8, next - 4), next };
  }
  if (/^[A-Z]/.test(type)) throw damaged(`${type}: wrong checksum`);
  return { type, next };
}

/** Reads only the file's first bytes. */
export async function readHeader(file: Blob): Promise<Header> {
  const start = await bytesOf(file.slice(0, headerEnd));
  if (!signature.startsWith(textOf(start.subarray(0, 8)))) throw damaged('wrong signature');
  const { type, data } = chunkAt(start, 8);
  if (type !== 'IHDR' || data?.length !== 13) throw damaged('it does not start with IHDR');
  const [width, height] = [wordAt(data, 0), wordAt(data, 4)];
  const [depth = 0, colourType = 0, compression, filter, interlace = 0] = data.subarray(8);
  const samples = samplesOfColourType[colourType];
  const indexed = colourType === 3;
  const depths = indexed ? [1, 2, 4, 8] : samples === 1 ? [1, 2, 4, 8, 16] : [8, 16];
  if (!samples || !depths.includes(depth)) {
    throw damaged(`colour type ${String(colourType)} with a depth of ${String(depth)}`);
  }
  if (!width || !height || compression || filter || interlace > 1) throw damaged('invalid IHDR');
  return { width, height, depth, samples, indexed, interlaced: interlace === 1 };
}

/** Skips every chunk that does not affect the values. */
export async function readChunks(blob: Blob, header: Header): Promise<Chunks> {
  const file = await bytesOf(blob);
  let palette: Bytes | undefined;
  let alpha: Bytes | undefined;
  const stream = new Uint8Array(file.length);
  let length = 0;
  for (let chunk = chunkAt(file, headerEnd); chunk.type !== 'IEND'; chunk = chunkAt(file, chunk.next)) {
    const { type, data } = chunk;
    if (!data) continue;
    if (type === 'IDAT') {
      if (header.indexed && !palette) throw damaged('it has no palette');
      stream.set(data, length);
      length += data.length;
    } else if (type === 'PLTE') {
      if (!header.indexed) continue;
      if (palette || !data.length || data.length % 3 || data.length > 768) throw damaged('invalid PLTE');
      palette = data.subarray(0, 3 << header.depth);
    } else if (type === 'tRNS') {
      if (palette && length === 0 && data.length > 0 && data.length * 3 <= palette.length) alpha ??= data;
    } else if (/^[A-Z]/.test(type)) {
      throw damaged(`unexpected chunk ${type}`);
    }
  }
  if (length === 0) throw damaged('it has no IDAT');
  return { palette, alpha, stream: new Blob([stream.subarray(0, length)]) };
}

/** Throws unless the stream is sound and holds `length` bytes. It stops as soon as it holds more. */
export async function inflate(stream: Blob, length: number, take: (part: Bytes) => unknown): Promise<void> {
  const reader = stream.stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  for (let left = length; left >= 0;) {
    const { value } = await reader.read().catch(() => {
      throw damaged('its pixels cannot be decompressed');
    });
    if (!value && left > 0) throw damaged('it has fewer pixels than its header says');
    if (!value) return;
    left -= value.length;
    take(value);
  }
  await reader.cancel().catch(() => undefined);
  throw damaged('it has more pixels than its header says');
}

/** A file of these rows and nothing else, with a palette's indices as grey, and without checksums. */
export function plainPng({ width, height, depth, samples, interlaced }: Header, stream: Blob): Promise<Bytes> {
  const chunk = (type: string, data: Blob): BlobPart[] => [
    Uint8Array.from(word(data.size)),
    type,
    data,
    new Uint8Array(4),
  ];
  const fields = [...word(width), ...word(height), depth, samplesOfColourType.indexOf(samples), 0, 0, +interlaced];
  return bytesOf(
    new Blob([
      Uint8Array.from(signature, (letter) => letter.charCodeAt(0)),
      ...chunk('IHDR', new Blob([Uint8Array.from(fields)])),
      ...chunk('IDAT', stream),
      ...chunk('IEND', new Blob()),
    ]),
  );
}
