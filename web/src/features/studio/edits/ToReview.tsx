import { FileDiff } from "lucide-react";
import { Link } from "wouter";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Notice } from "~/ui/Notice";
import styles from "./Edits.module.css";
import { t } from "./messages";

const Proposals = graphql(`
  query Proposals($slug: String!) {
    workspace(slug: $slug) { edits(status: PROPOSED, first: 8) { totalCount nodes { item { id name } } } }
  }
`);

/** Leads an operator to what others have proposed. */
export function ToReview() {
  const { slug } = useWorkspace();
  const edits = useLiveQuery(Proposals, { slug }, ["STUDIO"]).data?.workspace?.edits;
  if (!edits?.totalCount) return null;
  const names = new Map(edits.nodes.map(({ item }) => [item.id, item.name]));
  return (
    <Notice banner tone="info" icon={FileDiff}>
      <span className={styles.waiting}>
        {t.toReview(edits.totalCount)}
        {[...names].map(([id, name]) => (
          <Link key={id} href={`${paths.item(slug, id)}/changes`}>
            {printable(name)}
          </Link>
        ))}
      </span>
    </Notice>
  );
}
