// Makes Jest run test files in frontload's order. Save this as frontload-jest.cjs, then:
//
//   FRONTLOAD_ORDER=order.txt npx jest --runInBand --testSequencer=./frontload-jest.cjs
//
// An id is a test file's path. Files that the order does not list run first.
const fs = require("fs");
const path = require("path");
const Sequencer = require("@jest/test-sequencer").default;

module.exports = class extends Sequencer {
  sort(tests) {
    if (!process.env.FRONTLOAD_ORDER) return super.sort(tests);
    const ids = fs.readFileSync(process.env.FRONTLOAD_ORDER, "utf8").replace(/^\uFEFF/, "").split(/\r?\n/);
    const ranks = new Map(ids.map((id, rank) => [id, rank]));
    const rankFrom = (root, test) => ranks.get(path.relative(root, test.path).split(path.sep).join("/"));
    const rank = (test) => rankFrom(process.cwd(), test) ?? rankFrom(test.context.config.rootDir, test) ?? -1;
    return [...tests].sort((a, b) => rank(a) - rank(b));
  }
};
