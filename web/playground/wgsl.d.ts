// Vite gives a file's text for this suffix.
declare module '*.wgsl?raw' {
  const text: string;
  export default text;
}
