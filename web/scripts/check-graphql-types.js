import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const COMMITTED = "src/lib/graphql/schema.d.ts";

const folder = mkdtempSync(join(tmpdir(), "nightdesk-types-"));
try {
  const fresh = join(folder, "schema.d.ts");
  execFileSync("gql.tada", ["generate", "output", "--output", fresh]);
  if (readFileSync(fresh, "utf8") !== readFileSync(COMMITTED, "utf8")) {
    console.error(`${COMMITTED} is behind schema.graphql. Run \`npm run generate\` in web/.`);
    process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
