interface NodeLib {
  "native/module": typeof import("native/module");
}

declare module "native/module" {
  /** The names of Node's modules, with spaces between them. */
  const names: string;
  function isModule(request: string): boolean;
  function requireFrom(pathOrURL: string): ((request: string) => unknown) | undefined;
}
