import { Download } from "lucide-react";
import { useSession } from "~/features/access/session";
import { useWorkspace } from "~/features/workspaces/workspace";
import { paths } from "~/lib/paths";
import { LinkButton } from "~/ui/Button";
import { Page } from "~/ui/Page";
import { t } from "./messages";
import { ReportFilters, useReportFilter } from "./ReportFilters";
import { ReportList, useReports } from "./ReportList";

const MOST_COUNTED = 1000;

export default function ReportsPage() {
  const { slug } = useWorkspace();
  const filter = useReportFilter();
  const reports = useReports(filter);
  const count = reports.data?.totalCount ?? 0;
  const note = filter.search && count > MOST_COUNTED ? t.moreThan(MOST_COUNTED) : t.count(count);
  return (
    <Page
      title={t.title}
      note={count > 0 && note}
      actions={count > 0 && <Exports filter={filter} />}
      toolbar={<ReportFilters />}
    >
      <ReportList reports={reports} path={paths.reports(slug)} />
    </Page>
  );
}

function Exports({ filter }: { filter: ReturnType<typeof useReportFilter> }) {
  const { id } = useWorkspace();
  const given = Object.entries({ ...filter, org: useSession().organisation.id }).filter(
    ([, value]) => value !== undefined,
  );
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return ["CSV", "JSON"].map((format) => (
    <LinkButton
      key={format}
      download
      variant="quiet"
      icon={Download}
      label={t.exportAs(format)}
      href={`/exports/${id}/reports.${format.toLowerCase()}?${query}`}
    >
      {format}
    </LinkButton>
  ));
}
