// Files that come in by a drop or the chooser, and go out as downloads.
import { byId, element } from './dom.js';

export function acceptFiles(onFile: (file: File) => void): void {
  const chooser = byId('file', HTMLInputElement);
  const take = (files?: FileList | null): void => {
    if (files?.[0]) onFile(files[0]);
  };
  byId('choose').onclick = () => chooser.click();
  chooser.onchange = () => {
    take(chooser.files);
    // Or choosing the same file again would be no change.
    chooser.value = '';
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') take(event.dataTransfer.files);
    });
  }
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  element('a', { href, download: name }).click();
  // Nothing tells a page when its download has begun.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
