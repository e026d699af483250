import { Fragment, type ReactNode } from "react";
import type { LiveList } from "~/lib/live";
import type { Node } from "~/lib/live/paging";
import { ErrorState } from "./EmptyState";
import { Loaded } from "./Loaded";
import { WhenNear } from "./WhenNear";

type Props<Item extends Node> = {
  list: LiveList<Item>;
  label: string;
  empty: ReactNode;
  /** Gives the item's `<li>`. */
  children: (item: Item) => ReactNode;
};

/** Renders a `useLiveList`, with more as the reader scrolls. */
export function PagedList<Item extends Node>({ list, label, empty, children }: Props<Item>) {
  return (
    <Loaded live={list}>
      {({ nodes, pageInfo }) =>
        nodes.length === 0 ? (
          empty
        ) : (
          <>
            <ul aria-label={label}>
              {nodes.map((item) => (
                <Fragment key={item.id}>{children(item)}</Fragment>
              ))}
            </ul>
            {pageInfo.hasNextPage &&
              (list.error ? (
                <ErrorState error={list.error} onRetry={list.loadMore} />
              ) : (
                <WhenNear key={pageInfo.endCursor} onNear={list.loadMore} />
              ))}
          </>
        )
      }
    </Loaded>
  );
}
