/** Input that cannot be used. The message is meant for the user, and needs no stack trace. */
export class InputError extends Error {
  override name = "InputError";
}

/** Input that is of no use yet, but may be once more of it has been written. */
export class UnfinishedInputError extends InputError {}
