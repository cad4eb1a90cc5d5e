import type { Shape } from 'widegrid';

function scaled(value: number, base: number, prefixes: readonly string[]): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(value, 1)) / Math.log2(base)), prefixes.length - 1);
  return `${Number((value / base ** power).toPrecision(3))} ${prefixes[power]}`;
}

export const formatBytes = (bytes: number): string => scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
export const formatRate = (perSecond: number): string => scaled(perSecond, 1000, ['', 'k ', 'M ', 'G ', 'T ']);
export const formatCount = (count: number): string => count.toLocaleString('en');
export const formatShape = (shape: Shape): string => shape.join(' × ') || '1';
