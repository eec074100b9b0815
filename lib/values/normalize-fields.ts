import { z } from "zod";
import { isObject, type JsonObject, setField } from "./json";

/** What `normalizeFields` needs of a schema. Asking zod for it at each event would cost more than parsing that event. */
interface FieldInfo {
  nullable: boolean;
  element?: z.core.$ZodType;
  fields?: Map<string, z.core.$ZodType>;
}

const cache = new WeakMap<z.core.$ZodType, FieldInfo>();

function inspect(schema: z.core.$ZodType): FieldInfo {
  if (schema instanceof z.ZodOptional) return fieldInfo(schema.unwrap());
  if (schema instanceof z.ZodNullable) return { ...fieldInfo(schema.unwrap()), nullable: true };
  if (schema instanceof z.ZodArray) return { nullable: false, element: schema.element };
  const options = schema instanceof z.ZodUnion ? schema.options : [schema];
  const fields = options.flatMap((option) => (option instanceof z.ZodObject ? Object.entries(option.shape) : []));
  return { nullable: false, fields: fields.length > 0 ? new Map(fields) : undefined };
}

function fieldInfo(schema: z.core.$ZodType): FieldInfo {
  const info = cache.get(schema) ?? inspect(schema);
  cache.set(schema, info);
  return info;
}

/**
 * Reads the fields that `schema` knows in snake_case too, and takes their `null` as absent, unless it is nullable.
 * Unknown fields, and whatever is inside a free-form one such as `input`, stay as they were sent.
 */
export function normalizeFields(value: unknown, schema: z.core.$ZodType): unknown {
  if (typeof value !== "object" || value === null) return value;
  const { element, fields } = fieldInfo(schema);
  if (element && Array.isArray(value)) return value.map((item) => normalizeFields(item, element));
  if (!fields || !isObject(value)) return value;
  const copy: JsonObject = {};
  for (const key of Object.keys(value)) {
    const inner = value[key];
    const camel = key.includes("_") ? key.replace(/_([a-z])/g, (_all, letter: string) => letter.toUpperCase()) : key;
    const known = fields.get(camel);
    if (!known || (camel !== key && value[camel] !== undefined && value[camel] !== null)) setField(copy, key, inner);
    else if (inner !== null || fieldInfo(known).nullable) copy[camel] = normalizeFields(inner, known);
  }
  return copy;
}
