const calc = require("../src/calc.js");

test("works", () => {
  require("fs").appendFileSync("ran.txt", "latest/a.test.js\n");
  expect(calc.sign(-1)).toBe(-1);
});
