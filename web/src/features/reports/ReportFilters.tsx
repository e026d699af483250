import { AgentFilter } from "~/features/agents/AgentFilter";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Button } from "~/ui/Button";
import { UrlFilter } from "~/ui/UrlFilter";
import { t } from "./messages";
import { SearchBox } from "./SearchBox";

/** The API's filter for what the address asks. */
export function useReportFilter() {
  const filters = useUrlFilters();
  const grading = filters.choice("grading", t.gradings);
  return {
    agentId: filters.text("agent"),
    type: filters.choice("type", t.types),
    status: filters.choice("status", t.statuses),
    period: filters.choice("period", t.periods),
    search: filters.text("q")?.trim() || undefined,
    graded: grading && grading === "graded",
  };
}

export function ReportFilters() {
  const filters = useUrlFilters();
  return (
    <>
      <SearchBox />
      <AgentFilter />
      <UrlFilter name="status" label={t.status} any={t.anyStatus} options={t.statuses} />
      <UrlFilter name="type" label={t.type} any={t.anyType} options={t.types} />
      <UrlFilter name="period" label={t.period} any={t.anyPeriod} options={t.periods} />
      <UrlFilter name="grading" label={t.grading} any={t.anyGrading} options={t.gradings} />
      {filters.search && (
        <Button variant="quiet" onClick={filters.clear}>
          {t.clearFilters}
        </Button>
      )}
    </>
  );
}
