// The array that a kernel starts from, in the type that the kernel declares.
import { load } from 'widegrid';
import type { Arguments, Device, DeviceArray, Shape } from 'widegrid';
import samples from './samples.wgsl?raw';

export interface Input {
  /** Without a file: the shape, and the function of samples.wgsl that gives the cells. */
  shape: Shape;
  sample: string;
  file?: File;
}

/** WGSL for a cell from the colour `c`, whose white is `peak`. Undefined for arrays and structs. */
function cellOf(type: string, peak: number): string | undefined {
  const [, width, scalar] = /^(?:vec(\d)<)?(bool|unorm8|[fiu]\d\d?)>?$/.exec(type) ?? [];
  if (!scalar) return undefined;
  // In this form, a grey keeps its exact level.
  const levels = width ? `c.${'rgba'.slice(0, Number(width))}` : '(c.g + 0.2126 * (c.r - c.g) + 0.0722 * (c.b - c.g))';
  if (scalar === 'bool') return `${type}(round(${levels} / ${peak}.0))`;
  if (scalar === 'unorm8' || (width && scalar.startsWith('f'))) return `${levels} / ${peak}.0`;
  return `${type}(${scalar.startsWith('f') ? levels : `round(${levels})`})`;
}

async function paint(
  device: Device,
  shape: Shape,
  type: string,
  source: string,
  args?: Arguments,
): Promise<DeviceArray> {
  using kernel = await device.kernel(source, 'input.wgsl');
  const cell = await device.zeros(shape, type);
  try {
    await kernel.run({ ...args, cell });
    return cell;
  } catch (error) {
    cell.destroy();
    throw error;
  }
}

function fromSample(device: Device, { shape, sample }: Input, type: string): Promise<DeviceArray> {
  const cell = cellOf(type, 255);
  if (!cell) return device.zeros(shape, type);
  const source = `${samples}
    @kernel fn start(cell: out<${type}>) {
        let c = ${sample}((vec2f(index()) + 0.5 - 0.5 * vec2f(shape())) / f32(shape().x));
        cell = ${cell};
    }`;
  return paint(device, shape, type, source);
}

/** Gives the picture the channels that `type` has: grey for one number, opaque where it has no alpha. */
async function fromPicture(device: Device, file: File, type: string): Promise<DeviceArray> {
  if (!cellOf(type, 1)) return load(device, file, { type });
  using picture = await load(device, file);
  const peak = picture.scalar === 'u16' ? 65535 : picture.scalar === 'bool' ? 1 : 255;
  const channels = picture.shape[2] ?? 1;
  const at = (channel: number): string => `f32(picture[i.x, i.y${channels > 1 ? `, ${channel}` : ''}])`;
  const colour = channels < 3 ? `vec3f(${at(0)})` : [0, 1, 2].map(at).join(', ');
  const source = `
    @kernel fn start(picture: table<${picture.type}>, cell: out<${type}>) {
        let i = index();
        let c = vec4f(${colour}, ${channels % 2 === 0 ? at(channels - 1) : `${peak}.0`});
        cell = ${cellOf(type, peak)};
    }`;
  return await paint(device, picture.shape.slice(0, 2), type, source, { picture });
}

export const isPicture = (file: File): boolean => /\.png$/i.test(file.name);

export function makeInput(device: Device, input: Input, type: string): Promise<DeviceArray> {
  if (!input.file) return fromSample(device, input, type);
  return isPicture(input.file) ? fromPicture(device, input.file, type) : load(device, input.file, { type });
}
