import { useMemo, useState } from "react";
import { lazy } from "~/lib/lazy";
import { printable } from "~/lib/text/printable";
import { splitMarkdown } from "~/lib/text/splitMarkdown";
import { ErrorBoundary } from "~/ui/ErrorBoundary";
import { Skeleton } from "~/ui/Skeleton";
import { WhenNear } from "~/ui/WhenNear";
import styles from "./Markdown.module.css";

const Parsed = lazy(() => import("./Parsed"), <Skeleton rows={4} />);

export const preloadMarkdown = Parsed.preload;

/** The address on this server of an image that came with the text, by what the text calls it. */
export type OwnImages = (source: string) => string | null | undefined;

/** An agent's Markdown. A long text is parsed a piece at a time, as the reader gets to it. */
export function Markdown({ text, images }: { text: string; images?: OwnImages }) {
  const [count, setCount] = useState(1);
  // The first is kept, so that a new function of the same meaning does not parse everything again.
  const [shownImages] = useState(() => images);
  const source = useMemo(() => printable(text), [text]);
  const pieces = useMemo(() => {
    const needed = [];
    // One more than is shown, to learn whether the text goes on.
    for (const piece of splitMarkdown(source))
      if (needed.push({ ...piece, number: needed.length }) > count) break;
    return needed;
  }, [source, count]);

  return (
    <div className={styles.markdown}>
      {pieces.slice(0, count).map(({ text, plain, number }) => (
        <ErrorBoundary key={number} fallback={() => <pre>{text}</pre>}>
          {plain ? <pre>{text}</pre> : <Parsed text={text} images={shownImages} />}
        </ErrorBoundary>
      ))}
      {pieces.length > count && <WhenNear key={`after ${count}`} onNear={() => setCount(count + 1)} />}
    </div>
  );
}
