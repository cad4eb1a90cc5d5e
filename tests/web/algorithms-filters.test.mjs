// Filters and distance transforms.
import { onDevice, onDevices } from './algorithms.mjs';

onDevices('weights', async (wg, { sample, plane, eighths, gives, correlated, matrix }, device) => {
  const a = await sample(device, 'f32', plane, eighths);
  const rows = [
    [1, 2, 0],
    [-3, 4, 5],
  ];
  const options = { mode: ['constant', 'mirror'], cval: 9, origin: [-1, 1] };
  await gives(wg.correlate(a.array, rows, options), 'f32', correlated(a, matrix(rows), options));
  const weights = { shape: [3, 1], values: Float32Array.of(1, 2, 7) };
  await gives(wg.convolve(a.array, weights), 'f32', correlated(a, matrix([[7], [2], [1]])));
  const wrap = { mode: 'wrap' };
  await gives(wg.correlate1d(a.array, [1, 2, 7], wrap), 'f32', correlated(a, matrix([[1, 2, 7]]), wrap));
  await gives(wg.convolve1d(a.array, [1, 2, 7], { axis: 0 }), 'f32', correlated(a, matrix([[7], [2], [1]])));
});

onDevices('blurs', async (wg, { sample, plane, eighths, gives, correlated, matrix, mapped, bell, box }, device) => {
  const a = await sample(device, 'f32', plane, eighths);
  const across = (source, weights) => correlated(source, matrix([weights]));
  const blurred = correlated(across(a, bell(1.5, 2)), { shape: [7, 1], cells: bell(1, 3) });
  await gives(wg.gaussianFilter(a.array, { sigma: [1, 1.5], truncate: 3, radius: [null, 2] }), 'f32', blurred, 1e-5);
  const slope = across(
    a,
    bell(0.5, 2).map((weight, i) => (weight * (i - 2)) / 0.25),
  );
  await gives(wg.gaussianFilter(a.array, { sigma: 0.5, order: 1, axes: 1 }), 'f32', slope, 1e-5);
  const means = mapped(correlated(a, box([2, 5]), { mode: 'nearest' }), (sum) => sum / 10);
  await gives(wg.uniformFilter(a.array, { size: [2, 5], mode: 'nearest' }), 'f32', means, 1e-5);
});

onDevices('derivatives', async (wg, { sample, gives, correlated, matrix }, device) => {
  const a = await sample(device, 'u8', [83, 331], (below) => below(256));
  const by = (...rows) => correlated(a, matrix(rows));
  await gives(wg.sobel(a.array, { output: 'i16' }), 'i16', by([-1, 0, 1], [-2, 0, 2], [-1, 0, 1]));
  await gives(wg.prewitt(a.array, { axis: 0, output: 'f32' }), 'f32', by([-1, -1, -1], [0, 0, 0], [1, 1, 1]));
  await gives(wg.laplace(a.array, { output: 'f32' }), 'f32', by([0, 1, 0], [1, -4, 1], [0, 1, 0]));
});

onDevices('ranks', async (wg, { sample, plane, eighths, bits64, gives, filtered, matrix, box, sorted }, device) => {
  const rank = (place) => (cells) => sorted(cells).at(place);
  const a = await sample(device, 'f32', plane, eighths);
  const footprint = [
    [1, 0, 1],
    [0, 1, 1],
  ];
  await gives(wg.medianFilter(a.array, { size: 3 }), 'f32', filtered(a, box([3, 3]), rank(4)));
  await gives(wg.rankFilter(a.array, { rank: -2, footprint }), 'f32', filtered(a, matrix(footprint), rank(-2)));
  const u = await sample(device, 'u64', [1201], bits64);
  await gives(wg.minimumFilter(u.array, { size: 4 }), 'u64', filtered(u, box([4]), rank(0)));
  const f = await sample(device, 'f64', [5, 7, 31], (below) => 1 + below(99) * 2 ** -52);
  await gives(wg.maximumFilter(f.array, { size: [2, 1, 3] }), 'f64', filtered(f, box([2, 1, 3]), rank(-1)));
});

onDevices('morphology', async (wg, { sample, plane, gives, filtered, matrix, mapped, box }, device) => {
  const a = await sample(device, 'u8', plane, (below) => below(8));
  const eroded = filtered(a, box([3, 3]), (cells) => cells.every(Boolean), { mode: 'constant', cval: 1 });
  const options = { structure: { shape: [3, 3] }, borderValue: true, output: 'u8' };
  await gives(wg.binaryErosion(a.array, options), 'u8', eroded);
  const seeds = await sample(device, 'bool', plane, (below) => below(90) === 0, 2);
  const cross = matrix([
    [0, 1, 0],
    [1, 1, 1],
    [0, 1, 0],
  ]);
  const grown = (old) =>
    mapped(
      filtered(old, cross, (cells) => cells.some(Boolean), { mode: 'constant' }),
      (now, i) => (a.cells[i] ? now : old.cells[i]),
    );
  await gives(wg.binaryDilation(seeds.array, { iterations: 2, mask: a.array }), 'bool', grown(grown(seeds)));
});

onDevices('distances', async (wg, { close, equal, sample, plane, gives, grid, cellOf, distances }, device) => {
  const mask = await sample(device, 'u8', plane, (below) => Math.min(below(500), 1));
  const expected = distances(mask, (cell) => !cell);
  const sites = await wg.nearestSites(mask.array);
  await gives(sites.distances, 'f64', expected);
  equal([sites.indices.type, sites.indices.shape], ['i32', [2, ...plane]]);
  const indices = await sites.indices.read();
  const toSite = (at, i) => {
    const site = [indices[i], indices[i + mask.cells.length]];
    return cellOf(mask, site) ? NaN : Math.hypot(at[0] - site[0], at[1] - site[1]);
  };
  close(grid(plane, toSite).cells, expected.cells, 1e-12);
});

onDevices('distances with spacings and signs', async (wg, { sample, gives, mapped, distances }, device) => {
  const mask = await sample(device, 'bool', [7, 11, 31], (below) => Math.min(below(25), 1));
  const sampling = [2, 0.5, 1.25];
  const inner = distances(mask, (cell) => !cell, sampling);
  await gives(wg.distanceTransform(mask.array, { sampling, type: 'f32' }), 'f32', inner, 1e-6);
  const signed = mapped(distances(mask, Boolean, sampling), (outer, i) => outer - inner.cells[i]);
  await gives(wg.signedDistance(mask.array, { sampling, type: 'f32' }), 'f32', signed, 1e-6);
});

onDevice('native', "mistakes in a filter's arguments reject", async (wg, { rejects }, device) => {
  const a = await device.zeros([4, 4]);
  const wide = await device.zeros([4], 'i32');
  const endless = [];
  endless.push(endless);
  for (const [start, text] of [
    [() => wg.gaussianFilter(a), "'sigma' must be a number"],
    [() => wg.gaussianFilter(a, { sigma: -1 }), 'sigma must be finite'],
    [() => wg.gaussianFilter(a, { sigma: 1, radius: 2 ** 32 }), 'radius must be below'],
    [() => wg.gaussianFilter(a, { sigma: 1, mode: 'edge' }), "'mode' must be one of 'reflect'"],
    [() => wg.gaussianFilter(wide, { sigma: 1 }), 'convert the input to f32'],
    [() => wg.uniformFilter(a, { size: 2 ** 32 + 3 }), "a window's side"],
    [() => wg.medianFilter(a, {}), "either 'size' or 'footprint'"],
    [() => wg.rankFilter(a, { size: 3, rank: 2 ** 32 }), 'rank'],
    [() => wg.correlate(a, [[1, 2], [3]]), "'weights[1]' is not as long"],
    [() => wg.correlate(a, endless), 'must be a number'],
    [() => wg.correlate(a, a), "'weights' must be"],
    [() => wg.correlate(a, { shape: [2, 2], values: [] }), 'no values'],
    [() => wg.correlate(a, { shape: [2 ** 16, 2 ** 16 + 1], values: [1] }), 'do not fill'],
    [() => wg.binaryErosion(a, { mask: wide }), 'shape'],
    [() => wg.distanceTransform(a, { type: 'u8' }), 'u8'],
    [() => wg.signedDistance(a, { sampling: [1, 2, 3] }), 'sampling'],
  ]) {
    await rejects(start(), wg.InputError, text);
  }
});
