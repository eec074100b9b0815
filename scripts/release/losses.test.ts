import { expect, test } from "vitest";
import { losses } from "./losses";

const schema = () => ({
  type: "object",
  properties: { title: { type: "string", maxLength: 200 }, kind: { enum: ["a", "b"] }, note: { type: "string" } },
  required: ["title"],
});

const surface = () => ({
  migrations: ["first", "second"],
  commands: ["loopwatch ask", "loopwatch ask --json"],
  exports: ["./sdk", "Run.ask"],
  openApi: {
    paths: {
      "/things": {
        post: {
          summary: "Makes a thing",
          "x-access": ["agent", "viewer"],
          parameters: [{ name: "wait", in: "query", required: false }],
          requestBody: { schema: schema() },
          responses: { 200: { schema: schema() } },
        },
      },
    },
  },
});

function lossesAfter(change) {
  const now = surface();
  const { post } = now.openApi.paths["/things"];
  change({ now, post, sent: post.requestBody.schema, reply: post.responses[200].schema });
  return losses(surface(), now);
}

test.each([
  ["a later migration", ({ now }) => now.migrations.push("third")],
  ["a new flag", ({ now }) => now.commands.push("loopwatch ask --quiet")],
  ["other prose", ({ post }) => Object.assign(post, { summary: "Other words" })],
  ["an optional parameter", ({ post }) => post.parameters.unshift({ name: "q", in: "query", required: false })],
  ["a new value", ({ reply }) => reply.properties.kind.enum.unshift("c")],
  ["a reply that promises more", ({ reply }) => reply.required.push("kind")],
  ["a body that demands less", ({ sent }) => delete sent.required],
  ["a higher limit", ({ sent }) => Object.assign(sent.properties.title, { maxLength: 300 })],
])("%s breaks nothing", (_name, change) => {
  expect(lossesAfter(change)).toEqual([]);
});

test.each([
  ["Migration 1 was edited", ({ now }) => now.migrations.splice(1, 1, "edited")],
  ["Migration 1 was edited, moved", ({ now }) => now.migrations.splice(1, 0, "between")],
  ["--json is gone", ({ now }) => now.commands.pop()],
  ["Run.ask is gone", ({ now }) => now.exports.pop()],
  ["/things is gone", ({ now }) => delete now.openApi.paths["/things"]],
  ["x-access/viewer is gone", ({ post }) => post["x-access"].pop()],
  ["wait is gone or changed", ({ post }) => Object.assign(post.parameters[0], { required: true })],
  ["q is now required", ({ post }) => post.parameters.push({ name: "q", in: "query", required: true })],
  ["properties/title is gone", ({ reply }) => delete reply.properties.title],
  ["note/type has changed", ({ reply }) => Object.assign(reply.properties.note, { type: "number" })],
  ["enum/b is gone", ({ sent }) => sent.properties.kind.enum.pop()],
  ["note is now required", ({ sent }) => sent.required.push("note")],
  ["title is no longer always there", ({ reply }) => reply.required.pop()],
  ["maxLength is tighter", ({ sent }) => Object.assign(sent.properties.title, { maxLength: 100 })],
  ["maxLength is tighter", ({ sent }) => Object.assign(sent.properties.note, { maxLength: 100 })],
])("says that %s", (said, change) => {
  expect(lossesAfter(change)).toEqual([expect.stringContaining(said)]);
});
