import { useState } from "react";
import { ReceiptFields } from "~/features/feedback/ReadBy";
import { graphql, query, type ResultOf } from "~/lib/graphql";
import { useLive } from "~/lib/live";

const MessageFields = graphql(
  `
  fragment Message on Message {
    id seq authorName content createdAt runId tagsViewer
    agent { handle }
    receipts { ...Receipt }
  }
`,
  [ReceiptFields],
);

const Messages = graphql(
  `
  query Messages($slug: String!, $afterSeq: Int!, $first: Int!) {
    workspace(slug: $slug) {
      chat { lastSeq readSeq clearedSeq }
      messages(afterSeq: $afterSeq, first: $first) { nodes { ...Message } }
    }
  }
`,
  [MessageFields],
);

export type Message = ResultOf<typeof MessageFields>;

/** An unbroken stretch of a chat. `readOnArrival` is where the viewer's cursor stood when they came. */
export type Stretch = { messages: Message[]; lastSeq: number; clearedSeq: number; readOnArrival: number };

const PAGE = 50;
const CONTEXT = 15;

let visits = 0;

async function read(slug: string, afterSeq: number, first: number) {
  const { workspace } = await query(Messages, { slug, afterSeq: Math.max(afterSeq, 0), first });
  return { lastSeq: 0, readSeq: 0, clearedSeq: 0, ...workspace?.chat, page: workspace?.messages.nodes ?? [] };
}

async function readInto(shown: Stretch, slug: string, afterSeq: number, first: number): Promise<Stretch> {
  const { lastSeq, clearedSeq, page } = await read(slug, afterSeq, first);
  const bySeq = new Map([...shown.messages, ...page].map((message) => [message.seq, message]));
  const messages = [...bySeq.values()].filter(({ seq }) => seq > clearedSeq).sort((a, b) => a.seq - b.seq);
  return { ...shown, messages, lastSeq, clearedSeq };
}

const endOf = ({ messages, clearedSeq }: Stretch) => messages.at(-1)?.seq ?? clearedSeq;
const startOf = ({ messages, clearedSeq }: Stretch) => (messages[0]?.seq ?? clearedSeq + 1) - 1;
export const hasLater = (stretch: Stretch) => endOf(stretch) < stretch.lastSeq;
export const hasEarlier = (stretch: Stretch) => startOf(stretch) > stretch.clearedSeq;

/** The messages around `anchor`, else around the first unread one. It follows the chat once it has its end. */
export function useChat(slug: string, anchor?: number) {
  // A visit never begins from an earlier one's messages: its cursor has moved since.
  const [visit] = useState(() => visits++);

  const { update, ...live } = useLive<Stretch>(`chat ${visit}`, ["CHAT"], async (shown) => {
    if (shown) {
      // The last page is read again, for its receipts.
      const from = Math.max(startOf(shown), endOf(shown) - PAGE);
      return readInto(shown, slug, from, endOf(shown) - from + (hasLater(shown) ? 0 : PAGE));
    }
    const { lastSeq, readSeq, clearedSeq } = await read(slug, 0, 0);
    const from = Math.min((anchor ?? readSeq) - CONTEXT, lastSeq - PAGE);
    return readInto({ messages: [], lastSeq, clearedSeq, readOnArrival: readSeq }, slug, from, PAGE);
  });

  return {
    ...live,
    showEarlier: () => update((shown) => readInto(shown, slug, startOf(shown) - PAGE, PAGE)),
    showLater: () => update((shown) => readInto(shown, slug, endOf(shown), PAGE)),
  };
}
