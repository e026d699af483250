import { catalogue } from "~/lib/i18n";

export const t = catalogue("explorer", {
  title: "API explorer",
  operation: "Operation",
  variables: "Variables, as JSON",
  result: "Result",
  resultHint: "Press Ctrl+Enter to run. Operations run as you, on your real data.",
  run: "Run",
  stop: "Stop",
  schema: "Schema",
  search: "Search types and fields",
  noMatch: "Nothing in the schema has that name.",
  deprecated: (reason: string) => `Deprecated: ${reason}`,
});
