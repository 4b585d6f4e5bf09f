exports.sign = (n) => {
  if (n < 0) {
    return -1;
  }
  return 1;
};
exports.sum = (n) => {
  let total = 0;
  for (let i = 1; i <= n; i++) {
    total += i;
  }
  return total;
};
