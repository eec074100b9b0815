import { problem } from "@/lib/server/platform/problem";

const unknown = () => problem(404, "no_such_route", "There is no such route. /api/v1/openapi.json lists them all.");

export { unknown as DELETE, unknown as GET, unknown as PATCH, unknown as POST, unknown as PUT };
