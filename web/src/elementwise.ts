// Functions of each cell, with the names, types, values and broadcasting of NumPy 2.
import { DeviceArray } from './array.js';
import type { ArrayInfo } from './array.js';
import type { Scalar } from './cells.js';
import { derive } from './derive.js';
import { call } from './engine.js';
import type { Control } from './engine.js';

export type UnaryFunction =
  | 'reciprocal'
  | 'square'
  | 'negative'
  | 'positive'
  | 'absolute'
  | 'sign'
  | 'floor'
  | 'ceil'
  | 'trunc'
  | 'invert'
  | 'logical_not'
  | 'isnan'
  | 'isinf'
  | 'isfinite'
  | 'signbit'
  | 'fabs'
  | 'rint'
  | 'sqrt'
  | 'cbrt'
  | 'exp'
  | 'exp2'
  | 'expm1'
  | 'log'
  | 'log2'
  | 'log10'
  | 'log1p'
  | 'sinh'
  | 'cosh'
  | 'tanh'
  | 'arcsinh'
  | 'arccosh'
  | 'arctanh'
  | 'sin'
  | 'cos'
  | 'tan'
  | 'arcsin'
  | 'arccos'
  | 'arctan'
  | 'deg2rad'
  | 'rad2deg';

export type BinaryFunction =
  | 'add'
  | 'subtract'
  | 'multiply'
  | 'divide'
  | 'floor_divide'
  | 'remainder'
  | 'fmod'
  | 'power'
  | 'minimum'
  | 'maximum'
  | 'fmin'
  | 'fmax'
  | 'bitwise_and'
  | 'bitwise_or'
  | 'bitwise_xor'
  | 'left_shift'
  | 'right_shift'
  | 'logical_and'
  | 'logical_or'
  | 'logical_xor'
  | 'equal'
  | 'not_equal'
  | 'less'
  | 'less_equal'
  | 'greater'
  | 'greater_equal'
  | 'copysign'
  | 'hypot'
  | 'logaddexp'
  | 'arctan2';

export type TernaryFunction = 'clip' | 'where';

export type ElementwiseFunction = UnaryFunction | BinaryFunction | TernaryFunction;

/**
 * An array, or one number for every cell. A plain number takes the other operands' type where it can: a whole one
 * counts as Python's int does, and any other as its float. With a `type`, it counts as an array of that type would.
 */
export type Operand = DeviceArray | number | bigint | boolean | { value: number | bigint | boolean; type: Scalar };

/** As many operands as the function takes. At least one is an array. */
export type Operands<Name extends ElementwiseFunction> = Name extends UnaryFunction
  ? readonly [Operand]
  : Name extends BinaryFunction
    ? readonly [Operand, Operand]
    : readonly [Operand, Operand, Operand];

export interface ElementwiseOptions extends Control {
  /** Takes the results, and may be an operand. Its type may not be of a narrower kind than theirs. */
  out?: DeviceArray;
}

/** Such as `elementwise('add', [a, 1])`. Gives `out`, or else a new array. */
export async function elementwise<Name extends ElementwiseFunction>(
  name: Name,
  operands: Operands<Name>,
  options?: ElementwiseOptions,
): Promise<DeviceArray> {
  // Now, since the caller may reuse its list and its options while this call waits.
  const some = options?.out ?? [operands].flat().find((operand) => operand instanceof DeviceArray);
  const info = await call<ArrayInfo | undefined>('elementwise', { function: name, operands, options }, options);
  return info ? new DeviceArray(some!.device, info) : some!;
}

/** NumPy's astype, for every type on every device. Integers wrap, and a float loses its fraction. */
export function cast(array: DeviceArray, type: Scalar, options?: Control): Promise<DeviceArray> {
  return derive('cast', array, options, { type });
}
