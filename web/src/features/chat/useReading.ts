import { type RefObject, useEffect } from "react";
import { graphql, mutate } from "~/lib/graphql";

const ReadChat = graphql(`
  mutation ReadChat($input: ChatReadInput!) {
    chatRead(input: $input) { userErrors { field message } }
  }
`);

const GESTURES = ["wheel", "touchmove", "keydown", "pointerdown"];
const NEAR_THE_END_PX = 40;
const SETTLE_MS = 250;

const isAtTheEnd = () => document.documentElement.scrollHeight - scrollY - innerHeight < NEAR_THE_END_PX;

/**
 * Lands on the list's `data-landing`, else at its end, and stays there while Markdown and new messages change
 * its height. Moves the read cursor to the last message that has been in sight. A linked message is read
 * only through itself, until the reader moves.
 */
export function useReading(list: RefObject<HTMLElement | null>, workspaceId: string, anchor?: number) {
  useEffect(() => {
    const element = list.current as HTMLElement;
    let hasMoved = false;
    let follows = false;
    let marked = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;

    function lastInSight() {
      if (anchor && !hasMoved) return anchor;
      const floor = document.querySelector("[data-composer]")?.getBoundingClientRect().top ?? innerHeight;
      const rows = [...element.querySelectorAll<HTMLElement>("[data-seq]")];
      return Number(rows.findLast((row) => row.getBoundingClientRect().top < floor)?.dataset.seq ?? 0);
    }

    function mark() {
      const seq = lastInSight();
      // A window behind another one is not hidden, but nobody is reading it.
      if (document.hidden || !document.hasFocus() || seq <= marked) return;
      marked = seq;
      mutate(ReadChat, { input: { workspaceId, seq } }, { reread: false }).catch(() => {
        marked = 0;
      });
    }

    function markSoon() {
      timer ??= setTimeout(() => {
        timer = undefined;
        mark();
      }, SETTLE_MS);
    }

    function hold() {
      const landing = hasMoved ? null : element.querySelector("[data-landing]");
      if (landing) landing.scrollIntoView({ block: "start" });
      else if (follows || !hasMoved) scrollTo(0, document.documentElement.scrollHeight);
      markSoon();
    }

    function onMove() {
      hasMoved = true;
      follows = isAtTheEnd() && element.dataset.hasLater === undefined;
      markSoon();
    }

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    for (const gesture of GESTURES) addEventListener(gesture, onMove, options);
    addEventListener("scroll", () => hasMoved && onMove(), options);
    addEventListener("focus", markSoon, options);
    document.addEventListener("visibilitychange", markSoon, options);
    const resizes = new ResizeObserver(hold);
    resizes.observe(element.querySelector("ul") as HTMLElement);
    if (anchor) mark();
    return () => {
      listening.abort();
      resizes.disconnect();
      clearTimeout(timer);
    };
  }, [list, workspaceId, anchor]);
}
