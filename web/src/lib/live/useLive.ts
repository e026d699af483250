import { useEffect, useEffectEvent, useRef, useState } from "react";
import { onChange, type Subject } from "./changes";
import { createReader, type Reader, type Reading } from "./reader";

export type Live<Data> = Reading<Data> & { reread: () => void };

const REMEMBERED_VIEWS = 30;

// Going back to a view shows its last answer at once, while it is read again.
const lastAnswers = new Map<string, unknown>();

function remember(key: string, data: unknown) {
  lastAnswers.delete(key);
  lastAnswers.set(key, data);
  const [oldest] = lastAnswers.keys();
  if (oldest && lastAnswers.size > REMEMBERED_VIEWS) lastAnswers.delete(oldest);
}

const readsAhead = new Map<string, Promise<unknown>>();

/** Makes the first read of a view that is about to be shown, so that it need not wait for its turn. */
export function readAhead(key: string, read: () => Promise<unknown>) {
  const reading = read();
  readsAhead.set(key, reading);
  reading.then(
    (data) => lastAnswers.has(key) || remember(key, data),
    () => readsAhead.delete(key),
  );
}

function takeReadAhead<Data>(key: string) {
  const reading = readsAhead.get(key) as Promise<Data> | undefined;
  readsAhead.delete(key);
  return reading;
}

/** Reads now, and again whenever a subject changes. `key` names what is read; `read` gets the last answer. */
export function useLive<Data>(
  key: string,
  subjects: readonly Subject[],
  read: (shown?: Data) => Promise<Data>,
) {
  const [state, setState] = useState<{ key: string; reading: Reading<Data> }>();
  const reader = useRef<Reader<Data>>(null);
  const latest = useEffectEvent(() => ({ read, subjects }));

  useEffect(() => {
    const { read, subjects } = latest();
    const readOrTake = (shown?: Data) => takeReadAhead<Data>(key)?.catch(() => read(shown)) ?? read(shown);
    const current = createReader(readOrTake, lastAnswers.get(key) as Data | undefined, (reading) => {
      remember(key, reading.data);
      setState({ key, reading });
    });
    reader.current = current;
    const stopListening = onChange(subjects, current.reread);
    void current.reread();
    return () => {
      stopListening();
      current.stop();
    };
  }, [key]);

  const reading: Reading<Data> = state?.key === key ? state.reading : { data: lastAnswers.get(key) as Data };
  return {
    ...reading,
    reread: () => void reader.current?.reread(),
    update: (step: (shown: Data) => Promise<Data>) => void reader.current?.update(step),
  };
}
