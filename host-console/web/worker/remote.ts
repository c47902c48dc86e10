// Calls the methods of an object that lives in a worker.

/** The same methods, answering later. */
export type Remote<Service> = {
  readonly [Name in keyof Service]: Service[Name] extends (...values: infer Values) => infer Result
    ? (...values: Values) => Promise<Awaited<Result>>
    : never;
};

interface Call {
  readonly id: number;
  readonly method: string;
  readonly values: unknown[];
}

interface Answer {
  readonly id: number;
  readonly result?: unknown;
  readonly error?: string;
}

/** The worker's side. */
export function serve(service: object): void {
  addEventListener('message', async ({ data: { id, method, values } }: MessageEvent<Call>) => {
    try {
      postMessage({ id, result: await Reflect.apply(Reflect.get(service, method), service, values) });
    } catch (error) {
      postMessage({ id, error: error instanceof Error ? error.message : String(error) });
    }
  });
}

/** The page's side. */
export function connect<Service>(worker: Worker): Remote<Service> {
  const waiting = new Map<number, (answer: Answer) => void>();
  let calls = 0;
  worker.addEventListener('message', ({ data }: MessageEvent<Answer>) => {
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  });
  const call = (method: string, values: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const id = calls++;
      waiting.set(id, ({ result, error }) => (error === undefined ? resolve(result) : reject(new Error(error))));
      worker.postMessage({ id, method, values });
    });
  const get =
    (_: object, method: string) =>
    (...values: unknown[]): Promise<unknown> =>
      call(method, values);
  return new Proxy({}, { get }) as Remote<Service>;
}
