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
import fs from "node:fs";
import path from "node:path";
import { BaseSequencer } from "vitest/node";

export default class extends BaseSequencer {
  async sort(files) {
    if (!process.env.FRONTLOAD_ORDER) return super.sort(files);
    const ids = fs.readFileSync(process.env.FRONTLOAD_ORDER, "utf8").replace(/^\uFEFF/, "").split(/\r?\n/);
    const ranks = new Map(ids.map((id, rank) => [id, rank]));
    const rankFrom = (root, file) => ranks.get(path.relative(root, file.moduleId).split(path.sep).join("/"));
    const rank = (file) => rankFrom(process.cwd(), file) ?? rankFrom(this.ctx.config.root, file) ?? -1;
    return [...files].sort((a, b) => rank(a) - rank(b));
  }
}
