// What went wrong, over the picture.
import { DeviceError, DeviceLostError, InputError, IoError, KernelError, OutOfMemoryError } from 'widegrid';
import { byId } from './dom.js';

/** A title and advice. */
function explain(error: unknown, hadDevice: boolean): [string, string] {
  if (error instanceof OutOfMemoryError) return ['Out of memory', 'Choose a smaller size, or close other tabs.'];
  if (error instanceof DeviceLostError) {
    return ['The GPU device was lost', 'Its arrays are gone, but your kernel is kept.'];
  }
  if (error instanceof DeviceError && !hadDevice) {
    return ['WebGPU is not available', 'Use a browser that has WebGPU turned on, over HTTPS or on localhost.'];
  }
  if (error instanceof InputError) return ['That cannot be used', ''];
  if (error instanceof IoError) return ['A file could not be read or written', ''];
  return ['Something failed', ''];
}

/** With `retry`, the button calls that; without, it only closes the notice. */
export function showNotice(error: unknown, hadDevice: boolean, retry?: () => void): void {
  const [title, advice] = explain(error, hadDevice);
  byId('notice').hidden = false;
  byId('notice-title').textContent = title;
  byId('notice-advice').textContent = advice;
  byId('notice-detail').textContent = error instanceof Error ? error.message : String(error);
  byId('notice-detail').classList.toggle('aligned', error instanceof KernelError);
  const button = byId('notice-action');
  button.textContent = retry ? 'Start again' : 'Close';
  button.onclick = () => {
    hideNotice();
    byId('canvas').focus();
    retry?.();
  };
}

export function hideNotice(): void {
  byId('notice').hidden = true;
}
