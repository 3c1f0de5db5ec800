interface NodeLib {
  "native/module": {
    /** The names of Node's modules, with spaces between them. */
    names: string;
    requireFrom(pathOrURL: string): ((request: string) => unknown) | undefined;
  };
}
