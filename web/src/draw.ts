import { DeviceArray } from './array.js';
import { enqueue, snapshot } from './engine.js';
import { InputError, OutOfMemoryError } from './errors.js';
import { Simulation } from './simulation.js';
import type { DrawOptions, Subject } from './view.js';

type Canvas = HTMLCanvasElement | OffscreenCanvas;

// A canvas's own texture expires while the engine waits, so the engine draws into one of these.
const kept = new WeakMap<Canvas, { gpu: GPUDevice; texture: GPUTexture }>();

function contextOf(canvas: Canvas): GPUCanvasContext {
  let context;
  try {
    context = (canvas as OffscreenCanvas).getContext('webgpu');
  } catch (cause) {
    throw new InputError(`the target must be a canvas that has not been transferred, or a GPUTexture`, { cause });
  }
  if (!context) throw new InputError("the canvas already has a context of another kind, such as '2d'; use a new one");
  return context;
}

async function textureFor(canvas: Canvas, gpu: GPUDevice): Promise<GPUTexture> {
  const { width, height } = canvas;
  const most = gpu.limits.maxTextureDimension2D;
  if (Math.min(width, height) < 1 || Math.max(width, height) > most) {
    throw new InputError(`a canvas's sides are from 1 to ${String(most)} pixels, not ${[width, height].join('x')}`);
  }
  const old = kept.get(canvas);
  if (old?.gpu === gpu && old.texture.width === width && old.texture.height === height) return old.texture;
  old?.texture.destroy();
  kept.delete(canvas);
  gpu.pushErrorScope('out-of-memory');
  const texture = gpu.createTexture({
    size: [width, height],
    format: navigator.gpu.getPreferredCanvasFormat(),
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
  });
  if (await gpu.popErrorScope()) throw new OutOfMemoryError("out of memory: no room for the canvas's picture");
  kept.set(canvas, { gpu, texture });
  return texture;
}

function present(context: GPUCanvasContext, device: GPUDevice, texture: GPUTexture): void {
  const { format } = texture;
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_DST;
  const now = context.getConfiguration();
  if (now?.device !== device || now.format !== format || now.usage !== usage) {
    context.configure({ device, format, usage });
  }
  // The canvas may have been resized while the engine waited.
  const size = [Math.min(texture.width, context.canvas.width), Math.min(texture.height, context.canvas.height)];
  if (size.includes(0)) return;
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToTexture({ texture }, { texture: context.getCurrentTexture() }, size);
  device.queue.submit([encoder.finish()]);
}

/**
 * Fills the target with what `render` would give at its size, and submits the work. No cells leave the device.
 *
 * A canvas is configured for the subject's device. A texture must be of that device, with the usage
 * RENDER_ATTACHMENT; its first level and layer are drawn. It is 'rgba8unorm' or 'bgra8unorm', which get sRGB values;
 * their '-srgb' forms; or 'rgba16float', which gets linear light.
 */
export function draw(
  target: HTMLCanvasElement | OffscreenCanvas | GPUTexture,
  subject: Subject,
  options?: DrawOptions,
): Promise<void> {
  const args = snapshot({ subject, options });
  return enqueue(async (send) => {
    if (!((subject as unknown) instanceof DeviceArray || subject instanceof Simulation)) {
      throw new InputError("'subject' must be a widegrid array or simulation");
    }
    if (target instanceof GPUTexture) return send('draw', { ...args, texture: target });
    const context = contextOf(target);
    const texture = await textureFor(target, subject.device.gpu);
    await send('draw', { ...args, texture });
    present(context, subject.device.gpu, texture);
  });
}
