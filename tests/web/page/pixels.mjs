// What canvases and textures really hold.

/** As RGBA. */
export function pixelsOf(image) {
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height).data;
}

/** Of the first layer of a texture with four bytes a texel, and a multiple of 64 columns. */
export async function bytesOf(gpu, texture) {
  const { width, height } = texture;
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = gpu.createBuffer({ size: 4 * width * height, usage });
  const encoder = gpu.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * width }, [width, height]);
  gpu.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return new Uint8Array(buffer.getMappedRange());
}

/** Opaque random colours. `at(zoom)` gives the pixels of a picture in which a cell is that many wide. */
export async function noise(device, rows, columns, next) {
  const cells = Uint8Array.from({ length: 4 * rows * columns }, (_, i) => (i % 4 === 3 ? 255 : next(256)));
  const at = (zoom) =>
    Uint8Array.from({ length: cells.length * zoom * zoom }, (_, i) => {
      const [y, x] = [Math.floor(i / 4 / columns / zoom), (i >> 2) % (columns * zoom)];
      return cells[4 * (Math.floor(y / zoom) * columns + Math.floor(x / zoom)) + (i % 4)];
    });
  return { array: await device.array(cells, { shape: [rows, columns], type: 'vec4<u8>' }), at };
}

export function canvasOf(width, height) {
  return document.body.appendChild(Object.assign(document.createElement('canvas'), { width, height }));
}
