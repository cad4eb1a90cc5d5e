// Colours for WGSL.
import { element } from './dom.js';

const patterns = {
  comment: /\/\/.*|\/\*[^]*?(?:\*\/|$)/,
  attribute: /@\w+/,
  keyword:
    /\b(?:alias|await|break|case|const|continue|default|else|fn|for|from|if|import|let|loop|return|struct|switch|var|while)\b/,
  type: /\b(?:in|out|inout|table|accum|array|bool|unorm8|[fiu](?:8|16|32|64)|(?:vec\d|mat\dx\d)[fiuh]?)\b/,
  number: /\b(?:true|false|\d[\w.]*)/,
};
const kinds = Object.keys(patterns);
const token = new RegExp(
  `${Object.values(patterns)
    .map(({ source }) => `(${source})`)
    .join('|')}|\\w+|[^\\w@/]+|[^]`,
  'g',
);

/** An element for each line of `source`. */
export function highlight(source: string): HTMLElement[] {
  let line = element('div', { className: 'line' });
  const lines = [line];
  for (const [text, ...groups] of source.matchAll(token)) {
    const className = kinds[groups.findIndex(Boolean)];
    text.split('\n').forEach((part, index) => {
      if (index > 0) lines.push((line = element('div', { className: 'line' })));
      line.append(className ? element('span', { className }, part) : part);
    });
  }
  return lines;
}
