import { useRoute } from "wouter";
import { type Session, SessionContext, useLiveSession } from "~/features/access/session";
import { lazy } from "~/lib/lazy";
import { ErrorState } from "~/ui/EmptyState";
import { ErrorBoundary } from "~/ui/ErrorBoundary";
import { Loaded } from "~/ui/Loaded";
import { Toaster } from "~/ui/Toaster";
import { Routes } from "./Routes";
import { Shell } from "./shell/Shell";

const SignInPage = lazy(() => import("~/features/access/SignInPage"));
const JoinPage = lazy(() => import("~/features/access/JoinPage"));
const NoOrganisationPage = lazy(() => import("~/features/access/NoOrganisationPage"));

export function App() {
  const session = useLiveSession();
  return (
    <ErrorBoundary fallback={(error) => <ErrorState error={error} onRetry={() => location.reload()} />}>
      <Loaded live={session}>{(session) => <Entrance session={session} />}</Loaded>
      <Toaster />
    </ErrorBoundary>
  );
}

function Entrance({ session }: { session: Session | null }) {
  const [, invitation] = useRoute("/join/:secret");
  if (invitation) return <JoinPage secret={invitation.secret} signedInAs={session?.viewer.handle} />;
  if (!session) return <SignInPage />;
  if (!session.organisation) return <NoOrganisationPage />;
  return (
    <SessionContext value={{ ...session, organisation: session.organisation }}>
      <Shell>
        <Routes />
      </Shell>
    </SessionContext>
  );
}
