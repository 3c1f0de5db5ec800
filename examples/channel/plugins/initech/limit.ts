import * as store from "sennit/store";

/** Counts in the store, which outlives an edit of the plugin and a VM that is lost when a client hangs up. */
export function overLimit(minute: number): boolean {
  if (minute > (store.get("minute") ?? 0)) {
    store.delete("sent");
    store.set("minute", minute);
  }
  return store.add("sent", 1) > settings.perMinute;
}
