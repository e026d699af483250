import { useEffect, useRef } from "react";

const page = document.documentElement;
const toTheEnd = () => scrollTo({ top: page.scrollHeight, behavior: "instant" });

/** Keeps a reader at the end of a growing list: once they ask, or scroll there while it is live. */
export function useFollowing(isLive: boolean) {
  const list = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(false);

  useEffect(() => {
    const element = list.current as HTMLElement;
    const stopped = new AbortController();
    let before = scrollY;
    function onScroll() {
      if (scrollY + innerHeight >= page.scrollHeight - 8) isFollowing.current ||= isLive;
      else if (scrollY < before) isFollowing.current = false;
      before = scrollY;
    }
    // Opening a step makes the list grow too, and must not move the page.
    function onClick() {
      isFollowing.current = false;
    }
    addEventListener("scroll", onScroll, stopped);
    element.addEventListener("click", onClick, stopped);
    const observer = new ResizeObserver(() => isFollowing.current && toTheEnd());
    observer.observe(element);
    return () => {
      stopped.abort();
      observer.disconnect();
    };
  }, [isLive]);

  function follow() {
    isFollowing.current = true;
    toTheEnd();
  }
  return { list, follow };
}
