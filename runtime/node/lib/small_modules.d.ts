// The parts of net, punycode and console that come from Go.

declare module "native/net" {
  /** Gives 4 or 6, and 0 for text that is no address. */
  function ipVersion(text: string): number;
  /** Converts one label of a domain name, and gives null if it cannot. */
  function punycode(label: string, toAscii: boolean): string | null;
}

declare module "native/console" {
  /** The machine's own console, which a script may have replaced. */
  const own: object;
  function create(stdout: (text: string) => unknown, stderr: (text: string) => unknown): object;
}
