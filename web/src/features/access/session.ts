import { createContext, use } from "react";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { client } from "~/lib/graphql/client";
import { dataOf, isUnauthenticated } from "~/lib/graphql/operations";
import { readAhead, useLive } from "~/lib/live";
import { restartIn, setTabOrganisation, tabOrganisation } from "~/lib/organisation";
import { paths } from "~/lib/paths";

const SessionQuery = graphql(`
  query Session {
    viewer { id handle name hasPassword }
    organisation { id name viewerRole }
    organisations { id name }
    workspaces { id slug name visibility isDemo viewerRole }
  }
`);

const SignOut = graphql(`
  mutation SignOut {
    sessionEnd { userErrors { field message } }
  }
`);

type Answer = ResultOf<typeof SessionQuery>;
export type Session = Answer & { viewer: NonNullable<Answer["viewer"]> };
export type MemberSession = Session & { organisation: NonNullable<Answer["organisation"]> };

async function ask(): Promise<Session | null> {
  const result = await client.query(SessionQuery, {}).toPromise();
  if (isUnauthenticated(result)) return null;
  const answer = dataOf(result);
  return answer.viewer && { ...answer, viewer: answer.viewer };
}

async function readSession() {
  const named = tabOrganisation();
  let session = await ask();
  if (!session && named) {
    // The organisation may not be theirs. If they are just signed out, it is kept for after they sign in.
    setTabOrganisation(null);
    try {
      session = await ask();
    } finally {
      setTabOrganisation(named);
    }
  }
  if (session) setTabOrganisation(session.organisation?.id ?? null);
  return session;
}

export const readSessionAhead = () => readAhead("session", readSession);

/** Who is signed in, and what they can reach. Its data is null when nobody is. */
export function useLiveSession() {
  return useLive<Session | null>("session", ["ACCESS", "VIEWER"], async (shown) => {
    const session = await readSession();
    // What is in memory, and the socket, belong to the user and organisation that the page began with.
    if (
      shown &&
      (shown.viewer.id !== session?.viewer.id || shown.organisation?.id !== session.organisation?.id)
    ) {
      location.reload();
    }
    return session;
  });
}

export const SessionContext = createContext<MemberSession | null>(null);

/** For screens inside the shell, where there is always a viewer and an organisation. */
export const useSession = () => use(SessionContext) as MemberSession;

export async function signOut() {
  await mutate(SignOut, {}, { reread: false });
  restartIn(null, paths.signIn);
}
