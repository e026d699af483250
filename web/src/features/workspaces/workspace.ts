import { createContext, use, useEffect } from "react";
import { useRoute } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { type Session, useSession } from "~/features/access/session";
import { graphql, mutate } from "~/lib/graphql";
import { rereadEverything } from "~/lib/live/changes";
import { paths } from "~/lib/paths";
import { remembered } from "~/lib/storage";
import { toast } from "~/ui/toast";
import { t } from "./messages";

export type Workspace = Session["workspaces"][number];

const lastVisited = remembered("workspace");

/** The workspace in the address; elsewhere, the one visited last. There may be none. */
export function useCurrentWorkspace(): Workspace | undefined {
  const { workspaces } = useSession();
  const [, params] = useRoute("/w/:slug/*?");
  const named = workspaces.find(({ slug }) => slug === params?.slug);
  useEffect(() => named && lastVisited.set(named.id), [named]);
  const last = workspaces.find(({ id }) => id === lastVisited.get());
  // On a first visit, the demo is where there is something to see.
  return named ?? last ?? workspaces.find(({ isDemo }) => isDemo) ?? workspaces[0];
}

export const WorkspaceContext = createContext<Workspace | null>(null);

/** For screens under `/w/:slug`, where there is always one. */
export const useWorkspace = () => use(WorkspaceContext) as Workspace;

const DeleteWorkspace = graphql(`
  mutation DeleteWorkspace($id: ID!) {
    workspaceDelete(id: $id) { userErrors { field message } }
  }
`);

export async function deleteWorkspace({ id, name }: Workspace) {
  await mutate(DeleteWorkspace, { id }, { reread: false });
  navigate(paths.inbox);
  toast(t.deleted(name));
  await rereadEverything();
}
