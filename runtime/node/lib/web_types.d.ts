// The parts of fetch that come from Go.

/** bindings/web declares these calls. */
declare module "native/http" {
  type Exchange = { close(): void };
  type Options = {
    method: string; headers: Record<string, string>; body?: Uint8Array; streamed: boolean; redirect: string;
  };
  type Head = {
    status: number; statusText: string; url: string; redirected: boolean; headers: Record<string, string[]>;
  };
  function open(): Exchange;
  function send(exchange: Exchange, url: string, options: Options): Promise<Head>;
  /** Without data it ends the body. The result says whether more is wanted. */
  function write(exchange: Exchange, data?: Uint8Array): Promise<boolean>;
  function read(exchange: Exchange): Promise<{ data: Uint8Array; last: boolean }>;
  /** Node's code for the failure, or "". */
  function code(exchange: Exchange): string;
}

declare module "native/body" {
  /** Throws if one value may not have this many bytes. */
  function reserve(size: number): void;
  function formParts(body: Uint8Array, contentType: string):
    { name: string; filename?: string; type: string; data: ArrayBuffer }[] | null;
}
