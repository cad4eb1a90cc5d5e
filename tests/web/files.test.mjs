import { inPage } from './browser.mjs';

inPage('.npy files load and save across seams', async (wg, check) => {
  const { npy, splitNpy } = await import('/files.mjs');
  const cells = Float32Array.from({ length: 67 * 41 * 3 }, (_, i) => i - 99);
  for (const options of Object.values(check.seams)) {
    using device = await wg.Device.open(options);
    using array = await wg.load(device, npy("'<f4'", [67, 41, 3], cells), { type: 'vec3<f32>' });
    check.equal(array.shape, [67, 41]);
    check.close(await array.read(), cells);
    const { header, data } = await splitNpy(await wg.save(array));
    check.equal(header.trim(), "{'descr': '<f4', 'fortran_order': False, 'shape': (67, 41, 3), }");
    check.close(new Float32Array(data), cells);
  }
});

inPage('.npy files are converted from their byte order, axis order and type', async (wg, check) => {
  const { npy, splitNpy } = await import('/files.mjs');
  using device = await wg.Device.open();
  const big = await wg.load(device, npy("'>i2'", [2], Uint8Array.of(1, 2, 255, 254)), { storage: 'texture' });
  check.close(await big.read(), [258, -2]);
  check.equal([big.type, (await big.plan()).storage], ['i16', 'texture']);

  // Too tall for one tile, so that each is read in many runs.
  const [height, width] = [8209, 257];
  const columns = Uint8Array.from({ length: height * width }, (_, i) => i % 251);
  const tall = await wg.load(device, npy("'|u1'", [height, width], columns, true), { type: 'f64' });
  const rows = columns.map((_, i) => columns[(i % width) * height + Math.floor(i / width)]);
  check.close(await tall.read(), rows);

  const record = Uint8Array.of(7, 0, 0, 128, 63);
  const records = await wg.load(device, npy("[('id', '|u1'), ('mass', '<f4')]", [1], record));
  check.close(new Uint8Array((await splitNpy(await wg.save(records))).data), record);
  const empty = await wg.load(device, await wg.save(await device.zeros([0, 3])));
  check.equal(empty.shape, [0, 3]);
});

inPage('every form of PNG loads', async (wg, check) => {
  const { png } = await import('/files.mjs');
  using device = await wg.Device.open();
  const random = check.random(1);
  const depths = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };
  const forms = Object.keys(depths).flatMap((colour) => depths[colour].map((depth) => ({ colour: +colour, depth })));
  for (const { colour, depth } of forms) {
    for (const interlaced of [false, true]) {
      const [width, height] = [1 + random(19), 1 + random(11)];
      const draw = (length, bound) => Array.from({ length }, () => random(bound));
      const values = draw(width * height * [1, 0, 3, 1, 2, 0, 4][colour], 2 ** depth);
      const [PLTE, tRNS] = [draw(3 << (depth % 16), 256), random(2) ? draw(1, 256) : undefined];
      // A profile does not affect the values, so even one that is broken is skipped.
      const chunks = { iCCP: [0, 9], ...(colour === 3 && { PLTE }), ...(colour === 3 && tRNS && { tRNS }) };
      const expected = values.flatMap((value) => {
        if (colour === 3) return [...PLTE.slice(3 * value, 3 * value + 3), ...(tRNS ? [tRNS[value] ?? 255] : [])];
        return value * ({ 2: 85, 4: 17 }[depth] ?? 1);
      });
      using array = await wg.load(device, await png(values, { width, height, depth, colour, interlaced, chunks }));
      const channels = expected.length / (width * height);
      check.equal(array.shape, channels > 1 ? [height, width, channels] : [height, width]);
      check.equal(array.type, depth === 16 ? 'u16' : depth === 1 && colour === 0 ? 'bool' : 'u8');
      check.close(await array.read(), expected, 0, JSON.stringify({ colour, depth, interlaced }));
    }
  }
});

inPage('arrays are saved as PNG', async (wg, check) => {
  using device = await wg.Device.open();
  const random = check.random(2);
  for (const [type, bound] of Object.entries({ u8: 256, u16: 65536, bool: 2 })) {
    for (const channels of [1, 2, 3, 4]) {
      const cells = Array.from({ length: 5 * 11 * channels }, () => random(bound));
      const blob = await wg.save(await device.array(cells, { shape: [5, 11, channels], type }), { format: 'png' });
      const bitmap = await createImageBitmap(blob);
      check.equal([blob.type, bitmap.height, bitmap.width], ['image/png', 5, 11]);
      const scale = type === 'bool' && channels > 1 ? 255 : 1;
      const expected = cells.map((cell) => cell * scale);
      check.close(await (await wg.load(device, blob)).read(), expected);
    }
  }
  const pixel = await device.array(Uint8Array.of(1, 2, 3, 4), { shape: [1, 1], type: 'vec4<unorm8>' });
  const again = await wg.load(device, await wg.save(pixel, { format: 'png' }), { type: 'vec4<f32>' });
  check.close(await again.read(), [1, 2, 3, 4]);
});

inPage('bad files and options are refused by their cause', async (wg, check) => {
  const { npy, png } = await import('/files.mjs');
  using device = await wg.Device.open();
  const image = (more) => png([1, 2, 3, 4], { width: 2, height: 2, ...more });
  const good = await image();
  const floats = npy("'<f4'", [2], Float32Array.of(1, 1.5));
  for (const [file, text, options] of [
    [new File(['PK\x03\x04'], 'a.npz'), 'cannot read a.npz: it is an .npz or zip archive'],
    [new Blob(['II*\0']), 'a TIFF image'],
    [new Blob(['1,2,3\n']), 'it is not a .npy file'],
    [new Blob([]), 'it is empty'],
    ['plate.npy', "'source' must be a File or a Blob"],
    [floats.slice(0, -1), 'it is truncated'],
    [npy("'<c8'", [1], new Float32Array(2)), 'complex'],
    [floats, 'the value 1.5 at [1] does not fit u8', { type: 'u8' }],
    [floats, "there is no option 'shape'", { shape: [2] }],
    [good.slice(0, -13), 'it is truncated'],
    [new Blob([good.slice(0, 42), 'x', good.slice(43)]), 'IDAT: wrong checksum'],
    [await image({ colour: 3 }), 'it has no palette'],
    [await image({ interlaced: true, change: (rows) => rows.slice(0, -1) }), 'fewer pixels'],
    [await image({ change: (rows) => [...rows, ...rows] }), 'more pixels'],
    [await image({ change: (rows) => rows.with(0, 9) }), 'damaged'],
    [(await image({ claimed: [16385, 16384] })).slice(0, 33), 'past the limit of 256 MiB'],
  ]) {
    await check.rejects(wg.load(device, file, options), wg.InputError, text);
  }
  check.equal((await device.stats()).bytesInUse, 0);

  const asPng = async (shape, type) => wg.save(await device.zeros(shape, type), { format: 'png' });
  await check.rejects(asPng([2, 2], 'f32'), wg.InputError, 'PNG cannot hold f32');
  await check.rejects(asPng([2, 2, 5], 'u8'), wg.InputError, 'PNG cannot hold the shape 2x2x5');
  const array = await device.zeros([2]);
  await check.rejects(wg.save(array, { format: 'tiff' }), wg.InputError, "one of 'npy', 'png'");
  await check.rejects(wg.save(array, { to: 'a.npy' }), wg.InputError, "'to' must be a WritableStream");
});

inPage('a stream gets slabs as it takes them, and is closed or aborted', async (wg, check) => {
  const { splitNpy } = await import('/files.mjs');
  using device = await wg.Device.open();
  const cells = Uint32Array.from({ length: (4 << 20) + 5 }, (_, i) => i);
  const array = await device.array(cells);
  const events = [];
  const parts = [];
  const stream = (write) =>
    new WritableStream({ write, close: () => events.push('closed'), abort: () => events.push('aborted') });
  const slow = stream(async (part) => {
    await new Promise((resolve) => setTimeout(resolve, 20));
    parts.push(part);
    events.push('written');
  });
  const saved = wg.save(array, { to: slow, onProgress: () => events.push('progress') });
  const later = array.write([9], { start: [0], shape: [1] });
  await Promise.all([saved, later]);
  check.equal(events.splice(0), ['written', 'written', 'progress', 'written', 'progress', 'closed']);
  check.close(new Uint32Array((await splitNpy(new Blob(parts))).data), cells);

  await check.rejects(wg.save(array, { to: stream(), format: 'png' }), wg.InputError, 'PNG cannot hold');
  check.equal(events, ['aborted']);
  const full = stream(() => Promise.reject(new Error('the disk is full')));
  await check.rejects(wg.save(array, { to: full }), wg.IoError, 'the disk is full');

  const control = new AbortController();
  const stalled = stream(() => new Promise(() => setTimeout(() => control.abort(new Error('enough')))));
  await check.rejects(wg.save(array, { to: stalled, signal: control.signal }), Error, 'enough');
  check.close(await array.read({ shape: [2] }), [9, 1]);
});
