// What the package uses of the loader that Emscripten writes.
declare const factory: import('./runtime.js').Factory;
export default factory;
