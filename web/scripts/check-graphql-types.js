import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

// With its output piped, gql.tada prints the types instead of writing them.
const fresh = execFileSync("gql.tada", ["generate", "output"], { encoding: "utf8" });

if (fresh.trim() !== readFileSync("src/lib/graphql/schema.d.ts", "utf8").trim()) {
  console.error("src/lib/graphql/schema.d.ts is behind schema.graphql. Run `npm run generate` in web/.");
  process.exit(1);
}
