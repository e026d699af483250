import { useEffect, useEffectEvent, useRef } from "react";
import { Skeleton } from "./Skeleton";

/**
 * Stands at the end of what is shown, and asks for more when scrolled near. A new `key` makes it ask again.
 * With a `height`, it is the empty room of what will take its place.
 */
export function WhenNear({ onNear, height }: { onNear: () => void; height?: number }) {
  const marker = useRef<HTMLDivElement>(null);
  const near = useEffectEvent(onNear);

  useEffect(() => {
    const element = marker.current as HTMLElement;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && near(),
      {
        root: element.closest("[data-scroller]"),
        rootMargin: "600px",
      },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  // If the browser anchored scrolling here, the page would follow the marker down for ever.
  return (
    <div ref={marker} style={{ overflowAnchor: "none", height }}>
      {!height && <Skeleton rows={2} />}
    </div>
  );
}
