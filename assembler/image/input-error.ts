/** A fault in what the user supplied. Its message names the cause and the cure, and is shown as it is. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}
