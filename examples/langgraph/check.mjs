const CASES = [
  ["lower case", "Hello World", "hello-world"],
  ["punctuation", "Stop, thief", "stop-thief"],
  ["accents", "Café au lait", "cafe-au-lait"],
];

/** Runs the tests on the agent's code, and gives the result as one check of a verdict. */
export async function check(code) {
  const { default: slug } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const wrong = CASES.filter(([, title, expected]) => slug(title) !== expected);
  return {
    name: "tests",
    ok: wrong.length === 0,
    passed: CASES.length - wrong.length,
    failed: wrong.length,
    failing: wrong.map(([name]) => name),
    output: wrong.map(([name, title, expected]) => `${name}: expected ${expected}, got ${slug(title)}`).join("\n"),
  };
}
