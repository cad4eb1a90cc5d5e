// PNG, through fast-png, which is fetched on first use. Shapes and values are those of the native library.
import type { Scalar } from './cells.js';
import { InputError } from './errors.js';
import { damaged, inflate, plainPng, readChunks, readHeader } from './png-chunks.js';
import type { Chunks, Header } from './png-chunks.js';

type Bytes = Uint8Array<ArrayBuffer>;

export interface Picture {
  /** (H, W) or (H, W, C). */
  shape: [number, number, number?];
  scalar: Scalar;
}

// The codec holds a few copies of the whole image, and the page waits while it runs.
const maxCellBytes = 256 << 20;
const maxFileBytes = 2 * maxCellBytes;

/** Gives the bytes of the cells. */
export function checkPngSize({ shape: [height, width, channels = 1], scalar }: Picture): number {
  const bytes = height * width * channels * (scalar === 'u16' ? 2 : 1);
  if (bytes <= maxCellBytes) return bytes;
  throw new InputError(
    `${[height, width, channels].join('x')} values of ${scalar} are past the limit of 256 MiB for a PNG; use .npy`,
  );
}

function pictureOf({ height, width, depth, indexed, samples }: Header, alpha?: Bytes): Picture {
  const channels = !indexed ? samples : alpha ? 4 : 3;
  return {
    shape: channels > 1 ? [height, width, channels] : [height, width],
    scalar: depth === 16 ? 'u16' : depth === 1 && !indexed ? 'bool' : 'u8',
  };
}

/** The pixels that one pass over an image holds, and the bytes that they take in its stream. */
interface Pass {
  left: number;
  top: number;
  across: number;
  down: number;
  width: number;
  height: number;
  bytes: number;
}

type Grid = readonly [left: number, top: number, across: number, down: number];

const adam7: Grid[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

function passOf(header: Header, [left, top, across, down]: Grid = [0, 0, 1, 1]): Pass {
  const width = Math.ceil((header.width - left) / across);
  const height = Math.ceil((header.height - top) / down);
  const bytes = width > 0 ? height * (1 + Math.ceil((width * header.samples * header.depth) / 8)) : 0;
  return { left, top, across, down, width, height, bytes };
}

/** Gives each of a pass's samples, which are narrower than a byte, a byte at its place in the image. */
function unpack(packed: Bytes, pass: Pass, { width, depth, indexed }: Header, samples: Bytes): void {
  const most = (1 << depth) - 1;
  const scale = indexed || depth === 1 ? 1 : 255 / most;
  const rowBytes = packed.length / pass.height;
  for (let y = 0; y < pass.height; y++) {
    let to = (pass.top + y * pass.down) * width + pass.left;
    for (let bit = 0; bit < pass.width * depth; bit += depth, to += pass.across) {
      samples[to] = (((packed[y * rowBytes + (bit >> 3)] ?? 0) >> (8 - depth - (bit & 7))) & most) * scale;
    }
  }
}

async function decodeSamples(header: Header, stream: Blob): Promise<Bytes> {
  const { decode } = await import('fast-png');
  const pixels = async (form: Header, compressed: Blob): Promise<Bytes> => {
    const file = await plainPng(form, compressed);
    try {
      return new Uint8Array(decode(file).data.buffer as ArrayBuffer);
    } catch (error) {
      throw error instanceof RangeError ? error : damaged((error as Error).message);
    }
  };
  const passes = header.interlaced ? adam7.map((grid) => passOf(header, grid)) : [passOf(header)];
  // fast-png takes a stream of any length on trust, and ignores its checksum.
  const length = passes.reduce((sum, pass) => sum + pass.bytes, 0);
  const parts: Bytes[] = [];
  const byPass = header.interlaced && header.depth < 8;
  await inflate(stream, length, (part) => byPass && parts.push(part));
  if (header.depth >= 8) return pixels(header, stream);

  // It also misreads narrow samples that are interlaced, so it gets each pass as an image of its own.
  const samples = new Uint8Array(header.width * header.height);
  const rows = new Blob(parts);
  let offset = 0;
  for (const pass of passes.filter(({ bytes }) => bytes > 0)) {
    const own = rows.slice(offset, (offset += pass.bytes));
    const compressed = byPass
      ? await new Response(own.stream().pipeThrough(new CompressionStream('deflate'))).blob()
      : stream;
    const form = { ...header, width: pass.width, height: pass.height, interlaced: false };
    unpack(await pixels(form, compressed), pass, header, samples);
  }
  return samples;
}

/** An index past the palette is opaque black. */
function colours(indices: Bytes, { palette, alpha }: Chunks): Bytes {
  const channels = alpha ? 4 : 3;
  const cells = new Uint8Array(indices.length * channels);
  indices.forEach((index, pixel) => {
    for (let c = 0; c < 3; c++) cells[pixel * channels + c] = palette?.[index * 3 + c] ?? 0;
    if (alpha) cells[pixel * 4 + 3] = alpha[index] ?? 255;
  });
  return cells;
}

/** The cells are packed and little-endian. */
export async function decodePng(file: Blob): Promise<{ picture: Picture; cells: Bytes }> {
  const header = await readHeader(file);
  checkPngSize(pictureOf(header));
  if (file.size > maxFileBytes) throw new InputError('it is past the limit of 512 MiB for a PNG file; use .npy');
  const chunks = await readChunks(file, header);
  const picture = pictureOf(header, chunks.alpha);
  checkPngSize(picture);
  const samples = await decodeSamples(header, chunks.stream);
  return { picture, cells: header.indexed ? colours(samples, chunks) : samples };
}

function packBits(cells: Bytes, width: number, height: number): Bytes {
  const rowBytes = Math.ceil(width / 8);
  const packed = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = y * rowBytes + (x >> 3);
      if (cells[y * width + x]) packed[at] = (packed[at] ?? 0) | (128 >> (x & 7));
    }
  }
  return packed;
}

export async function encodePng(
  { shape: [height, width, channels = 1], scalar }: Picture,
  cells: Bytes,
): Promise<Bytes> {
  const { encode } = await import('fast-png');
  const image = { width, height, channels };
  if (scalar === 'u16') return encode({ ...image, depth: 16, data: new Uint16Array(cells.buffer) }) as Bytes;
  if (scalar !== 'bool') return encode({ ...image, data: cells }) as Bytes;
  // Only grey has a depth of one bit.
  if (channels > 1) return encode({ ...image, data: cells.map((truth) => truth * 255) }) as Bytes;
  return encode({ ...image, depth: 1, data: packBits(cells, width, height) }) as Bytes;
}
