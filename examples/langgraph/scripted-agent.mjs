// Stands in for a model, so that the example needs no key. Replace these two functions with your own agent.

const DRAFTS = [
  `(title) => title.replaceAll(" ", "-")`,
  `(title) => title.toLowerCase().replaceAll(" ", "-")`,
  `(title) => title.toLowerCase().replace(/[^a-z]+/g, "-")`,
];
const RIGHT = `(title) => title.normalize("NFD").replace(/\\p{M}/gu, "").toLowerCase().match(/[a-z]+/g).join("-")`;

export const writePlan = (task) => `Write one function that can ${task}, then run the tests.`;

/** It gets closer with each attempt, and gets it right once a person has given a hint. */
export const writeCode = ({ attempt, hint }) => `export default ${hint ? RIGHT : DRAFTS[attempt % DRAFTS.length]};\n`;
