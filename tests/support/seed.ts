/** For property tests, which must give the same result each time unless a person asks for other input. */
export const seed = Number(process.env.LOOPWATCH_TEST_SEED) || 1;
