// Writes small .npy and PNG files as their specifications say, with no help from the code under test.

/** `data` follows the header as it is. */
export function npy(descr, shape, data, fortran = false) {
  const axes = shape.map((side) => `${side},`).join(' ');
  const text = `{'descr': ${descr}, 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${axes})}\n`;
  return new Blob([Uint8Array.of(0x93), 'NUMPY', Uint8Array.of(1, 0), Uint16Array.of(text.length), text, data]);
}

/** The header's text, and the bytes after it. */
export async function splitNpy(blob) {
  const [length] = new Uint16Array(await blob.slice(8, 10).arrayBuffer());
  return { header: await blob.slice(10, 10 + length).text(), data: await blob.slice(10 + length).arrayBuffer() };
}

const word = (value) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
const through = async (bytes, filter) =>
  new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(filter)).arrayBuffer());

async function chunk(type, data) {
  const body = Uint8Array.from([...new TextEncoder().encode(type), ...data]);
  // gzip ends with the same checksum.
  const crc = (await through(body, new CompressionStream('gzip'))).slice(-8, -4).reverse();
  return Uint8Array.from([...word(data.length), ...body, ...crc]);
}

const adam7 = ['16462646', '77777777', '56565656', '77777777', '36463646', '77777777', '56565656', '77777777'];

/** Every row has the filter 'up'. `chunks` come before the pixels, and `change` may alter the filtered rows. */
export async function png(values, { width, height, depth = 8, colour = 0, interlaced = false, ...more }) {
  const { chunks = {}, change = (rows) => rows, claimed = [width, height] } = more;
  const samples = values.length / (width * height);
  const rows = [];
  for (const pass of interlaced ? '1234567' : '0') {
    let above = [];
    for (let y = 0; y < height; y++) {
      const bits = values
        .slice(y * width * samples, (y + 1) * width * samples)
        .filter((_, i) => !interlaced || adam7[y % 8][Math.floor(i / samples) % 8] === pass)
        .map((value) => value.toString(2).padStart(depth, '0'));
      if (bits.length === 0) continue;
      const row = bits
        .join('')
        .match(/.{1,8}/g)
        .map((byte) => parseInt(byte.padEnd(8, '0'), 2));
      rows.push(2, ...row.map((byte, i) => byte - (above[i] ?? 0)));
      above = row;
    }
  }
  const stream = await through(Uint8Array.from(change(rows)), new CompressionStream('deflate'));
  const parts = [
    ['IHDR', [...claimed.flatMap(word), depth, colour, 0, 0, +interlaced]],
    ...Object.entries(chunks),
    ['IDAT', stream.subarray(0, 5)],
    ['IDAT', stream.subarray(5)],
    ['IEND', []],
  ];
  const signature = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10);
  return new Blob([signature, ...(await Promise.all(parts.map((part) => chunk(...part))))]);
}
