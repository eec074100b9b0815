// The program that sends a spool's backlog, apart from the hook or command that left it, and then ends.
import { findConnection } from "@/lib/sdk/config";
import { messageOf } from "@/lib/sdk/errors";
import { faultFiles } from "../state/files";
import { drain } from "./drain";

drain(findConnection()).catch((error: unknown) => {
  faultFiles().set("fault", { at: Date.now(), message: messageOf(error) });
});
