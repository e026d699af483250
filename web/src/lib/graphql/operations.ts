import type { TadaDocumentNode } from "gql.tada";
import type { AnyVariables, OperationResult } from "urql";
import { translated } from "~/lib/i18n";
import { announce, rereadEverything } from "~/lib/live/changes";
import { t } from "~/lib/messages";
import { client } from "./client";

type UserError = { message: string; field?: string | null };
type Payload = { userErrors: readonly UserError[] };

/** The API writes "newPassword must be…", for programmers. */
function asSentence(message: string, field?: string | null) {
  const translation = translated(message) ?? translated(message.replace(`${field} `, ""));
  if (translation) return translation;
  const words =
    field && message.startsWith(field)
      ? message.replace(field, field.replace(/[A-Z]/g, " $&").toLowerCase())
      : message;
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A fault or a refusal, in words that can be shown. A refusal may name the input field at fault. */
export class ApiError extends Error {
  readonly field?: string | null;

  constructor({ message, field }: UserError) {
    super(asSentence(message, field));
    this.field = field;
  }
}

export const isUnauthenticated = ({ error }: OperationResult) =>
  error?.graphQLErrors.some(({ extensions }) => extensions.code === "UNAUTHENTICATED");

export function dataOf<Data>(result: OperationResult<Data>): Data {
  if (result.data && !result.error) return result.data;
  // The viewer is read again, and is then found to be signed out.
  if (isUnauthenticated(result)) announce(["VIEWER"]);
  throw new ApiError({ message: result.error?.graphQLErrors[0]?.message ?? t.unreachable });
}

export async function query<Data, Variables extends AnyVariables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
) {
  return dataOf(await client.query(document, variables).toPromise());
}

/**
 * Runs one mutation and gives its payload, or throws its first user error. By the time it returns, the views
 * on screen show the change. Pass `reread: false` where the caller is about to leave them.
 */
export async function mutate<Data extends Record<string, Payload>, Variables extends AnyVariables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  { reread = true } = {},
) {
  const data = dataOf(await client.mutation(document, variables).toPromise());
  const payload = Object.values(data)[0] as Data[keyof Data];
  const [refusal] = payload.userErrors;
  if (refusal) throw new ApiError(refusal);
  if (reread) await rereadEverything();
  return payload;
}
