/** `data` is undefined until a read succeeds. A later failure leaves it as it was. */
export type Reading<Data> = { data?: Data; error?: Error };
export type Reader<Data> = ReturnType<typeof createReader<Data>>;

const RETRY_AFTER_MS = 5000;

/** Keeps one view's data. Its reads run one at a time, so an older answer never replaces a newer one. */
export function createReader<Data>(
  read: (shown?: Data) => Promise<Data>,
  data: Data | undefined,
  show: (reading: Reading<Data>) => void,
) {
  let queue = Promise.resolve();
  let isRereadQueued = false;
  let stopped = false;
  let retry: ReturnType<typeof setTimeout> | undefined;

  async function run(step: () => Promise<Data | undefined>) {
    if (stopped) return;
    let error: Error | undefined;
    try {
      data = await step();
    } catch (thrown) {
      error = thrown as Error;
      retry = setTimeout(reread, RETRY_AFTER_MS);
    }
    if (!stopped) show({ data, error });
  }

  function enqueue(step: () => Promise<Data | undefined>) {
    queue = queue.then(() => run(step));
    return queue;
  }

  /** Settles after a read that began later than the call. Calls that come during a read share the next one. */
  function reread() {
    if (isRereadQueued) return queue;
    isRereadQueued = true;
    return enqueue(() => {
      isRereadQueued = false;
      clearTimeout(retry);
      return read(data);
    });
  }

  return {
    reread,
    /** Builds on the data without reading all of it again, as loading a further page does. */
    update: (step: (shown: Data) => Promise<Data>) => enqueue(async () => data && step(data)),
    stop() {
      stopped = true;
    },
  };
}
