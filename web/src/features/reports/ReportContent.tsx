import { graphql, query, type ResultOf } from "~/lib/graphql";
import { useLive } from "~/lib/live";
import { Loaded } from "~/ui/Loaded";
import { Markdown } from "~/ui/markdown/Markdown";
import { t } from "./messages";

const Content = graphql(`
  query ReportContent($id: ID!) {
    report(id: $id) { automatic content }
  }
`);

/** Many reports open with their own title, which the viewer already shows. */
function withoutTitle(content: string, title: string) {
  const heading = `# ${title}\n`;
  return content.startsWith(heading) ? content.slice(heading.length) : content;
}

export function ReportContent({ id, title }: { id: string; title: string }) {
  // What an agent submitted never changes, and may be megabytes. Only automatic reports are rewritten.
  const live = useLive<ResultOf<typeof Content>>(`content ${id}`, ["REPORTS"], async (shown) =>
    shown?.report?.automatic === false ? shown : query(Content, { id }),
  );
  return (
    <Loaded live={live}>
      {({ report }) =>
        report?.content ? (
          <Markdown text={withoutTitle(report.content, title)} />
        ) : (
          <p className="faint">{t.noPreview}</p>
        )
      }
    </Loaded>
  );
}
