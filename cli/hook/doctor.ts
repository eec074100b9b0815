import { findConnection } from "@/lib/sdk/config";
import { changeThisHost } from "../machine/host";
import { write } from "./stdio";

export const DOCTOR_PAYLOAD = JSON.stringify({ loopwatch_doctor: true });

/** A round trip from the hook to the database and back, which leaves no run behind. */
export async function answerDoctor(): Promise<number> {
  const connection = findConnection();
  const reply = await changeThisHost(connection);
  if (reply.kind === "unreachable") throw new Error(reply.why);
  await write("stdout", JSON.stringify({ reached: connection.url }));
  return 0;
}
