import { type Enum, graphql, type ResultOf } from "~/lib/graphql";
import { useLive } from "~/lib/live";
import { t } from "./messages";

export const AttachmentFields = graphql(`
  fragment Attachment on Attachment { title filePath writtenAs fileType fileSize downloadUrl }
`);

export type Attachment = ResultOf<typeof AttachmentFields>;
export type File = {
  filePath: string;
  fileType: Enum<"FileType">;
  fileSize: number;
  downloadUrl: string | null;
};

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const isText = ({ fileType }: File) => ["MARKDOWN", "TEXT", "CSV"].includes(fileType);

/** Finds the attachment that a report's text means: by the path it was written under, else by its name. */
export const ownImages = (attachments: Attachment[]) => (source: string) => {
  const images = attachments.filter(({ fileType }) => fileType === "IMAGE");
  const encoded = (path: string) => `/${encodeURI(path)}`;
  const path = `/${source.replace(/^\.?\//, "")}`;
  const byPath = images.find(({ writtenAs }) => encoded(writtenAs).endsWith(path));
  return (byPath ?? images.find(({ filePath }) => nameOf(encoded(filePath)) === nameOf(path)))?.downloadUrl;
};

async function readStart(url: string, limit: number) {
  const response = await fetch(url);
  const reader = response.body?.getReader();
  if (!response.ok || !reader) throw new Error(t.unreadable);
  const chunks = [];
  for (let size = 0; size < limit; ) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  void reader.cancel();
  const bytes = new Uint8Array(await new Blob(chunks).slice(0, limit).arrayBuffer());
  return new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0]).decode(bytes);
}

/** A file's first `limit` bytes, as text. A file never changes, but for an automatic report, whose size then does. */
export function useText({ downloadUrl, fileSize }: File, limit: number) {
  return useLive<string>(`text ${downloadUrl} ${fileSize} ${limit}`, [], () =>
    readStart(downloadUrl ?? "", limit),
  );
}
