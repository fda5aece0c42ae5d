/** The call itself is wrong: an unknown option, method or value. The command exits with 2. */
export class UsageError extends Error {
  override name = "UsageError";
}

/** A file, record or model cannot be used. The command exits with 1. */
export class InputError extends Error {
  override name = "InputError";
}
