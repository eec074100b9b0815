import { z } from "zod";
import { problemBody } from "@/lib/protocol/fields";
import { allOperations } from "@/lib/protocol/operations/all";
import type { Access, Operation } from "@/lib/protocol/operations/operation";

const WHO: Record<Access, string> = {
  anyone: "anyone",
  agent: "an agent token",
  viewer: "any person",
  reviewer: "a reviewer or owner",
  owner: "an owner",
};

function schemaOf(schema: z.core.$ZodType, io: "input" | "output") {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    // Later versions add fields, so no reply is described as closed.
    override: ({ jsonSchema }) => {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return json;
}

function parametersOf({ path, query }: Operation) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const inQuery = Object.entries<z.ZodType>(query?.shape ?? {}).map(([name, schema]) => ({
    name,
    in: "query",
    required: !schema.safeParse(undefined).success,
    schema: schemaOf(schema, "input"),
  }));
  return [...inPath, ...inQuery];
}

function contentOf(body: Operation["replies"][number], io: "input" | "output" = "output") {
  if (body === null) return undefined;
  return typeof body === "string" ? { [body]: {} } : { "application/json": { schema: schemaOf(body, io) } };
}

function describe(operationId: string, operation: Operation) {
  const body = operation.body ?? operation.rawBody;
  const replies = Object.entries(operation.replies).map(([status, reply]) => [
    status,
    { description: Number(status) < 400 ? "Done" : "Refused", content: contentOf(reply) },
  ]);
  return {
    operationId,
    summary: operation.summary,
    description: `For ${operation.access.map((access) => WHO[access]).join(", or ")}.`,
    "x-access": operation.access,
    security: operation.access.includes("anyone") ? [] : [{ token: [] }],
    parameters: parametersOf(operation),
    requestBody: body && { required: true, content: contentOf(body, "input") },
    responses: { ...Object.fromEntries(replies), default: { $ref: "#/components/responses/Problem" } },
  };
}

export function openApiDocument() {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const [id, operation] of Object.entries(allOperations)) {
    paths[operation.path] = { ...paths[operation.path], [operation.method.toLowerCase()]: describe(id, operation) };
  }
  const problem = { "application/problem+json": { schema: schemaOf(problemBody, "output") } };
  return {
    openapi: "3.1.0",
    info: { title: "Loopwatch", version: "1" },
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: { Problem: { description: "A refusal, with a stable `code`", content: problem } },
    },
  };
}
