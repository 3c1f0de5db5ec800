// The parts of async_hooks and test that come from the event loop.

/** The value of each AsyncLocalStorage. It is never changed, only replaced. */
type AsyncContext = ReadonlyMap<object, unknown> | undefined;

declare module "native/async" {
  /** The context follows the running code into its promise jobs, ticks and timers. */
  function context(): AsyncContext;
  function setContext(context: AsyncContext): void;
  /**
   * Makes the host's call wait until it has no work left, and then run callback, for as long as that returns true.
   * It reports whether this call had a callback already.
   */
  function onIdle(callback: (willExit: boolean) => boolean): boolean;
  /** Has step run as a host's call ends, on behalf of the call that asks now. It gives a number for takeOwed. */
  function owe(step: () => void): number;
  /** Withdraws a step, and reports whether it had yet to run. */
  function takeOwed(id: number): boolean;
}
