import { useRef, useState } from "react";
import { graphql, mutate } from "~/lib/graphql";
import { toast, toastError } from "~/ui/toast";
import { t } from "./messages";
import type { CardReport } from "./ReportCard";

const MOST_AT_ONCE = 100;

const GradeMany = graphql(`
  mutation GradeReports($input: ReportGradeManyInput!) {
    reportGradeMany(input: $input) { userErrors { field message } }
  }
`);

const isOlder = (one: CardReport, other: CardReport) =>
  (Date.parse(one.createdAt) - Date.parse(other.createdAt) || one.id.localeCompare(other.id)) < 0;

/** Getting through a list: what is selected, what comes next, and grades for one report or many. */
export function useTriage(reports: readonly CardReport[]) {
  const [picked, setPicked] = useState<ReadonlySet<string>>(new Set());
  // Fingers are faster than the list, which learns of a grade a moment later.
  const justGraded = useRef(new Set<string>());
  // A report that is graded leaves a list of ungraded ones, and must still have neighbours.
  const seen = useRef(new Map<string, CardReport>());
  const saving = useRef<Promise<unknown>>(Promise.resolve());
  for (const report of reports) {
    seen.current.set(report.id, report);
    if (report.grade) justGraded.current.delete(report.id);
  }

  function around(id: string) {
    const here = seen.current.get(id);
    const others = here ? reports.filter((report) => report.id !== id) : [];
    const below = others.filter((report) => here && isOlder(report, here));
    return { above: others.slice(0, others.length - below.length), below };
  }

  async function send(ids: string[], grade: number) {
    for (let start = 0; start < ids.length; start += MOST_AT_ONCE) {
      const input = { reportIds: ids.slice(start, start + MOST_AT_ONCE), grade };
      await mutate(GradeMany, { input }, { reread: false });
    }
    if (ids.length > 1) toast(t.gradedMany(ids.length));
  }

  return {
    selected: reports.filter(({ id }) => picked.has(id)).map(({ id }) => id),
    select: (ids: string[]) => setPicked(new Set(ids)),
    toggle: (id: string) =>
      setPicked((ids) => new Set(ids.has(id) ? [...ids].filter((other) => other !== id) : [...ids, id])),

    neighbours(id: string) {
      const { above, below } = around(id);
      return { previous: above.at(-1)?.id, next: below[0]?.id };
    },

    /** Notes that this one was graded, and gives the next that waits: further down, else from the top. */
    nextUngradedAfter(id: string) {
      justGraded.current.add(id);
      const { above, below } = around(id);
      const waits = (report: CardReport) =>
        !report.grade && !report.automatic && !justGraded.current.has(report.id);
      return [...below, ...above].find(waits)?.id;
    },

    grade(ids: string[], grade: number) {
      saving.current = saving.current
        .then(() => send(ids, grade))
        .catch((error) => {
          justGraded.current.clear();
          toastError(error);
        });
    },
  };
}
