import { InputError } from "../model/input-error";

/** What to tell the user. */
export function failureMessage(error: unknown): string {
  if (error instanceof InputError) return error.message;
  if ((error as NodeJS.ErrnoException | null)?.code === "ERR_WORKER_OUT_OF_MEMORY") {
    return "There was not enough memory to read this file.";
  }
  return `Context Budget failed unexpectedly: ${error instanceof Error ? error.message : String(error)}`;
}

/** What to log: the kind of error and where it arose. Its message may quote the transcript, so that is left out. */
export function failureTrace(error: unknown): string {
  if (!(error instanceof Error)) return typeof error;
  if (error instanceof InputError) return error.name;
  const stack = error.stack ?? "";
  const messageStart = stack.indexOf(error.message);
  const afterMessage = messageStart < 0 ? "" : stack.slice(messageStart + error.message.length);
  return [error.name, ...afterMessage.split("\n").slice(1)].join("\n");
}
