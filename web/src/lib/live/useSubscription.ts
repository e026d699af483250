import type { TadaDocumentNode } from "gql.tada";
import { useEffect, useEffectEvent } from "react";
import { type AnyVariables, createRequest, stringifyDocument } from "urql";
import { announce } from "./changes";
import { socket } from "./socket";

const RESUBSCRIBE_AFTER_MS = 3000;

/** Follows a subscription for as long as the component lives, and starts it again if the server ends it. */
export function useSubscription<Data, Variables extends AnyVariables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  onData: (data: Data) => void,
) {
  const { key } = createRequest(document, variables);
  const receive = useEffectEvent(onData);
  const payload = useEffectEvent(() => ({ query: stringifyDocument(document), variables: variables ?? {} }));

  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let unsubscribe: () => void;

    function ended() {
      if (!wanted) return;
      // The usual cause is lost access, and then this component is about to go.
      announce(["VIEWER"]);
      timer = setTimeout(subscribe, RESUBSCRIBE_AFTER_MS);
    }
    function subscribe() {
      unsubscribe = socket.subscribe<Data>(payload(), {
        next: ({ data }) => data && receive(data),
        error: ended,
        complete: ended,
      });
    }

    subscribe();
    return () => {
      wanted = false;
      clearTimeout(timer);
      unsubscribe();
    };
  }, [key]);
}
