// WebGPU as a page uses it without widegrid.

export async function openGpu() {
  return (await navigator.gpu.requestAdapter()).requestDevice();
}

export function storageBuffer(gpu, numbers) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffer = gpu.createBuffer({ size: numbers.byteLength, usage });
  gpu.queue.writeBuffer(buffer, 0, numbers);
  return buffer;
}

async function download(gpu, size, record) {
  const staging = gpu.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = gpu.createCommandEncoder();
  record(encoder, staging);
  gpu.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  return staging.getMappedRange();
}

export function readBuffer(gpu, buffer, offset = 0) {
  const size = buffer.size - offset;
  return download(gpu, size, (encoder, staging) => encoder.copyBufferToBuffer(buffer, offset, staging, 0, size));
}

/** Zeros follow, unless the texels have 16 bytes. */
export function readTextureRow(gpu, texture, row) {
  return download(gpu, 16 * texture.width, (encoder, buffer) =>
    encoder.copyTextureToBuffer({ texture, origin: [0, row] }, { buffer }, [texture.width, 1]),
  );
}
