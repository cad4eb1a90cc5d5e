// How cells look in JavaScript.
import { InputError } from './errors.js';

/** The length of each axis, in NumPy's order: the last one is contiguous. */
export type Shape = readonly number[];

export interface TypedArrays {
  f32: Float32Array<ArrayBuffer>;
  i32: Int32Array<ArrayBuffer>;
  u32: Uint32Array<ArrayBuffer>;
  u8: Uint8Array<ArrayBuffer>;
  i8: Int8Array<ArrayBuffer>;
  u16: Uint16Array<ArrayBuffer>;
  i16: Int16Array<ArrayBuffer>;
  f64: Float64Array<ArrayBuffer>;
  i64: BigInt64Array<ArrayBuffer>;
  u64: BigUint64Array<ArrayBuffer>;
  /** Widened, since not every browser has Float16Array. */
  f16: Float32Array<ArrayBuffer>;
  bool: Uint8Array<ArrayBuffer>;
  unorm8: Uint8Array<ArrayBuffer>;
}

export type Scalar = keyof TypedArrays;
export type TypedArray = TypedArrays[Scalar];

/** A scalar, 'vec4<u8>' or 'array<f32, 9>'; or a record's fields, such as `{ mass: 'f32', position: 'vec2f' }`. */
export type CellType = Scalar | (string & {}) | { readonly [field: string]: CellType };

/** Numbers in row-major order, with a vector's components together. Records are packed bytes. */
export type Data = ArrayBufferView | readonly number[];

/** What a kernel's value parameter takes: a number, a vector or array, or a struct. */
export type Value = number | bigint | boolean | ArrayLike<Value> | { readonly [field: string]: Value };

const classes = {
  f32: Float32Array,
  i32: Int32Array,
  u32: Uint32Array,
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  f64: Float64Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
};

type Carrier = keyof typeof classes;

/** The scalar of the typed array that holds such numbers. */
export function carrierOf(scalar: Scalar): Carrier {
  const carrier = scalar === 'f16' ? 'f32' : scalar === 'bool' || scalar === 'unorm8' ? 'u8' : scalar;
  if (!Object.hasOwn(classes, carrier)) throw new InputError(`'${carrier}' is not a type of single numbers`);
  return carrier;
}

/** Undefined if the browser refuses. */
export function allocate(carrier: Carrier, length: number): TypedArray | undefined {
  try {
    return new classes[carrier](length);
  } catch {
    return undefined;
  }
}

// By name, since a typed array from another frame has another class.
const scalars = new Map<string, Scalar>([
  ...Object.entries(classes).map(([scalar, { name }]) => [name, scalar as Scalar] as const),
  ['Uint8ClampedArray', 'u8'],
  ['Float16Array', 'f16'],
]);

export interface Numbers {
  numbers: TypedArray;
  scalar: Scalar;
}

/** `data` as a typed array, with no copy unless it is a plain list. */
export function numbersOf(data: unknown): Numbers {
  if (Array.isArray(data)) {
    const odd = data.findIndex((item) => typeof item !== 'number' && typeof item !== 'boolean');
    if (odd >= 0) throw new InputError(`item ${String(odd)} of the data is not a number; give a flat list and a shape`);
    return numbersOf(Float64Array.from(data));
  }
  const scalar = ArrayBuffer.isView(data) ? scalars.get((data as TypedArray)[Symbol.toStringTag]) : undefined;
  if (!scalar) throw new InputError('the data must be a typed array or a list of numbers');
  return { numbers: data as TypedArray, scalar };
}
