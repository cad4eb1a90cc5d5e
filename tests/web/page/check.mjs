// Assertions and inputs for the tests that run in a page.

const show = (value) => JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? `${item}n` : item));

export function ok(condition, what) {
  if (!condition) throw new Error(`not so: ${what}`);
}

/** For numbers, strings, and plain lists and objects of them. */
export function equal(actual, expected, what = 'the value') {
  if (show(actual) !== show(expected)) throw new Error(`${what} is ${show(actual)}, not ${show(expected)}`);
}

/** For lists of numbers. Each may differ by `tolerance` times the larger of 1 and its size. NaN equals NaN. */
export function close(actual, expected, tolerance = 0, what = 'the cells') {
  equal(actual.length, expected.length, `the length of ${what}`);
  for (let i = 0; i < expected.length; i++) {
    const [a, b] = [actual[i], expected[i]];
    if (a == b || (a !== a && b !== b)) continue;
    if (!(Math.abs(Number(a) - Number(b)) <= tolerance * Math.max(1, Math.abs(Number(b)))) || tolerance === 0) {
      throw new Error(`item ${i} of ${what} is ${a}, not ${b}`);
    }
  }
}

/** Gives the error, which must be of that class and hold that text. */
export async function rejects(promise, kind, text) {
  const error = await promise.then(
    () => new Error('nothing'),
    (reason) => reason,
  );
  if (!(error instanceof kind) || !error.message.includes(text)) {
    throw new Error(`expected ${kind.name} with "${text}", but got ${error}`);
  }
  return error;
}

/** A seeded source of whole numbers below a bound. */
export function random(seed) {
  let state = (Math.imul(seed + 1, 0x9e3779b1) >>> 0) | 1;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * bound);
  };
}

/** Options of devices on which small arrays have many seams. */
export const seams = {
  buffers: { limits: 'default', limit: { maxStorageBufferBindingSize: 4096, maxBufferSize: 16384 } },
  textures: { limits: 'default', storage: 'texture', limit: { maxTextureDimension2D: 64 } },
  streaming: { memory: '64KiB' },
};
