// Initech refuses nothing, and logs each message that gets as far as it in the chain.
import { overLimit } from "./limit";

export const admit: Host.Hooks["admit"] = async (message) => {
  if (overLimit(message.minute)) return { overLimit: true };
  const people = await Promise.all(message.to.map((name) => lookup(name)));
  return { addresses: people.map((person) => person.email).filter((email) => email !== "") };
};

export const review: Host.Hooks["review"] = (message) => {
  console.info("saw a message from", message.tenant);
  return { ...message, labels: [...message.labels, settings.label] };
};
