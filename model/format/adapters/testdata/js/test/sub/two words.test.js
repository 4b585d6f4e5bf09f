const calc = require("../../src/calc.js");

test("works", () => {
  require("fs").appendFileSync("ran.txt", "test/sub/two words.test.js\n");
  expect(calc.sum(2) + calc.sign(1)).toBe(4);
});
