import { graphql, mutate, query, type ResultOf } from "~/lib/graphql";

export const EditFields = graphql(`
  fragment Edit on Edit {
    id status path summary diff reason privilege byCoach createdAt appliedAt
    findings { severity message line }
    proposedBy { name }
    item { id folder { applier { privileged } } }
  }
`);

export type Edit = ResultOf<typeof EditFields>;

export const PatchQuery = graphql(`query Patch($id: ID!) { edit(id: $id) { patch { text lacksContext } } }`);

const Approve = graphql(
  `mutation Approve($id: ID!) { editApprove(id: $id) { userErrors { field message } } }`,
);
const Reject = graphql(`mutation Reject($id: ID!) { editReject(id: $id) { userErrors { field message } } }`);
const Undo = graphql(`mutation Undo($id: ID!) { editUndo(id: $id) { userErrors { field message } } }`);

export const approve = (id: string) => mutate(Approve, { id });
export const reject = (id: string) => mutate(Reject, { id });
export const undo = (id: string) => mutate(Undo, { id });

export const patchName = (id: string) => `${id}.patch`;

export async function downloadPatch(id: string) {
  const { edit } = await query(PatchQuery, { id });
  if (!edit) return;
  const href = URL.createObjectURL(new Blob([edit.patch.text], { type: "text/x-diff" }));
  Object.assign(document.createElement("a"), { href, download: patchName(id) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
