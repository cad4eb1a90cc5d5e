// Emscripten writes this module.
import type { Engine } from './engine.js';

export default function instantiate(): Promise<Engine>;
