/** Input that cannot be used. The message is meant for the user, and needs no stack trace. */
export class InputError extends Error {
  override name = "InputError";
}
