import { DeviceArray } from './array.js';
import { enqueue, snapshot } from './engine.js';
import { InputError, OutOfMemoryError } from './errors.js';
import { Simulation } from './simulation.js';
import type { DrawOptions, Subject } from './view.js';

type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** A texture of the target's size and format, for the engine to draw into. */
interface Sheet {
  gpu: GPUDevice;
  texture: GPUTexture;
  pipeline?: GPURenderPipeline;
}

// While the engine waits, a canvas's texture expires and a user's may be destroyed. The engine would take either
// for a failure of the device, so it never sees them.
const sheets = new WeakMap<Canvas | GPUTexture, Sheet>();

const copyShader = `
@group(0) @binding(0) var sheet: texture_2d<f32>;
@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
}
@fragment fn pixel(@builtin(position) p: vec4f) -> @location(0) vec4f { return textureLoad(sheet, vec2u(p.xy), 0); }`;

/** Runs `calls` at once, and rejects with what WebGPU has against them. */
async function checked<T>(gpu: GPUDevice, calls: () => T): Promise<T> {
  const refusal = (cause: string): Error => new InputError(`the device cannot draw into the target: ${cause}`);
  gpu.pushErrorScope('validation');
  gpu.pushErrorScope('out-of-memory');
  let result, verdicts;
  try {
    result = calls();
  } catch (error) {
    throw refusal(String(error));
  } finally {
    verdicts = Promise.all([gpu.popErrorScope(), gpu.popErrorScope()]);
  }
  const [memory, usage] = await verdicts;
  if (memory) throw new OutOfMemoryError('out of memory: the device has no room for the picture');
  if (usage) throw refusal(usage.message);
  return result;
}

async function sheetFor(target: Canvas | GPUTexture, gpu: GPUDevice, format: GPUTextureFormat): Promise<Sheet> {
  const size = [target.width, target.height];
  const most = gpu.limits.maxTextureDimension2D;
  if (size.some((side) => side < 1 || side > most)) {
    throw new InputError(`the target's sides must be from 1 to ${String(most)} pixels, not ${size.join('x')}`);
  }
  const old = sheets.get(target);
  if (old?.gpu === gpu && old.texture.width === size[0] && old.texture.height === size[1]) return old;
  old?.texture.destroy();
  sheets.delete(target);
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC | GPUTextureUsage.TEXTURE_BINDING;
  const sheet = { gpu, texture: await checked(gpu, () => gpu.createTexture({ size, format, usage })) };
  sheets.set(target, sheet);
  return sheet;
}

function deliver(sheet: Sheet, target: GPUTexture): void {
  const { gpu, texture } = sheet;
  const encoder = gpu.createCommandEncoder();
  if (target.usage & GPUTextureUsage.COPY_DST) {
    // A canvas may have been resized while the engine waited.
    const size = [Math.min(texture.width, target.width), Math.min(texture.height, target.height)];
    encoder.copyTextureToTexture({ texture }, { texture: target }, size);
  } else {
    const module = (): GPUShaderModule => gpu.createShaderModule({ code: copyShader });
    sheet.pipeline ??= gpu.createRenderPipeline({
      layout: 'auto',
      vertex: { module: module() },
      fragment: { module: module(), targets: [{ format: texture.format }] },
    });
    const view = target.createView({ dimension: '2d', mipLevelCount: 1, arrayLayerCount: 1 });
    const entries = [{ binding: 0, resource: texture.createView() }];
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setPipeline(sheet.pipeline);
    pass.setBindGroup(0, gpu.createBindGroup({ layout: sheet.pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
  }
  gpu.queue.submit([encoder.finish()]);
}

function contextOf(canvas: Canvas): GPUCanvasContext {
  let context;
  try {
    context = (canvas as OffscreenCanvas).getContext('webgpu');
  } catch (cause) {
    throw new InputError('the target must be a GPUTexture, or a canvas that has not been transferred', { cause });
  }
  if (!context) throw new InputError("the canvas already has a context of another kind, such as '2d'; use a new one");
  return context;
}

function present(sheet: Sheet, context: GPUCanvasContext): void {
  if (context.canvas.width === 0 || context.canvas.height === 0) return;
  const { format } = sheet.texture;
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_DST;
  const now = context.getConfiguration();
  if (now?.device !== sheet.gpu || now.format !== format) context.configure({ device: sheet.gpu, format, usage });
  deliver(sheet, context.getCurrentTexture());
}

/**
 * Fills the target with what `render` would give at its size, and submits the work. No cells leave the device.
 *
 * A canvas is configured for the subject's device. A texture must be of that device, with the usage COPY_DST or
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
    const { gpu } = subject.device;
    const drawn = async (format: GPUTextureFormat): Promise<Sheet> => {
      const sheet = await sheetFor(target, gpu, format);
      await send('draw', { ...args, texture: sheet.texture });
      return sheet;
    };
    if (target instanceof GPUTexture) {
      const sheet = await drawn(target.format);
      await checked(gpu, () => {
        deliver(sheet, target);
      });
    } else {
      const context = contextOf(target);
      present(await drawn(navigator.gpu.getPreferredCanvasFormat()), context);
    }
  });
}
