/** The calls behind child_process and signals. internal/fileop/programs.go says what each of them does. */
declare module "native/proc" {
  type Redirect = { kind?: "standard" | "program" | "file"; number?: number };
  type Start = {
    cwd?: string; env: Record<string, string>; clearEnv: boolean; name?: string; redirects: Redirect[];
    discardStdout: boolean; discardStderr: boolean; hideWindow: boolean; detached: boolean; signal: number;
    liveInput?: boolean; input?: Uint8Array; timeout?: number; maxStdout?: number; maxStderr?: number;
  };
  type Request = { handle?: number; stream?: number; pid?: number; signal?: number; flag?: boolean; data?: Uint8Array };
  type Result = {
    handle: number; pid: number; parent: number; status: number; signal: number; flag: boolean; cutOff: string;
    stdout: Uint8Array; stderr: Uint8Array;
  };
  function hasInput(): boolean;
  function run(words: string[], options: Start): Result;
  function spawn(words: string[], options: Start): Result;
  /** Gives no data at the end. */
  function read(request: Request): Promise<Uint8Array>;
  function write(request: Request): Promise<Uint8Array>;
  function wait(request: Request): Promise<Result>;
  function signal(request: Request): Result;
  function spare(request: Request): Result;
  function closePipe(request: Request): Result;
  function close(request: Request): Result;
  function kill(request: Request): Result;
  function listen(request: Request): Result;
  function nextSignal(request: Request): Promise<Result>;
  /** Gives the pid and the parent of the sennit command, or zeros in another host. */
  function identify(request: Request): Result;
}
