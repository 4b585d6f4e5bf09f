// Makes Vitest run test files in frontload's order. Save this as frontload-vitest.mjs,
// and name it in vitest.config.js:
//
//   import sequencer from "./frontload-vitest.mjs";
//   export default { test: { sequence: { sequencer } } };
//
// Then:
//
//   FRONTLOAD_ORDER=order.txt npx vitest run --no-file-parallelism
//
// An id is a test file's path. Files that the order does not list run first.
// To measure one file's coverage, set FRONTLOAD_ONLY to its id: Vitest's own filter matches any part of a path.
import fs from "node:fs";
import path from "node:path";
import { BaseSequencer } from "vitest/node";

export default class extends BaseSequencer {
  async sort(files) {
    const idFrom = (root, file) => path.relative(root, file.moduleId).split(path.sep).join("/");
    const idsOf = (file) => [idFrom(process.cwd(), file), idFrom(this.ctx.config.root, file)];
    if (process.env.FRONTLOAD_ONLY) return files.filter((file) => idsOf(file).includes(process.env.FRONTLOAD_ONLY));
    if (!process.env.FRONTLOAD_ORDER) return super.sort(files);
    const ids = fs.readFileSync(process.env.FRONTLOAD_ORDER, "utf8").replace(/^\uFEFF/, "").split(/\r?\n/);
    const ranks = new Map(ids.map((id, rank) => [id, rank]));
    const rank = (file) => ranks.get(idsOf(file).find((id) => ranks.has(id))) ?? -1;
    return [...files].sort((a, b) => rank(a) - rank(b));
  }
}
