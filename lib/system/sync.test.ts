import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { removeFolder, tempFolder } from "@/tests/support/process";
import { syncOpenFile, syncPath } from "./sync";

test("on Windows a file is synced through a descriptor that can write, and a folder is passed over", () => {
  const [folder, { platform }, synced] = [tempFolder(), process, []];
  const file = `${folder}/data`;
  fs.writeFileSync(file, "a");
  const readOnly = fs.openSync(file, "r");
  onTestFinished(() => {
    Object.defineProperty(process, "platform", { value: platform });
    vi.restoreAllMocks();
    fs.closeSync(readOnly);
    removeFolder(folder);
  });
  Object.defineProperty(process, "platform", { value: "win32" });
  vi.spyOn(fs, "fsyncSync").mockImplementation((fd) => {
    try {
      synced.push(fs.writeSync(fd, "a", 0));
    } catch {
      throw Object.assign(new Error("EPERM: operation not permitted, fsync"), { code: "EPERM" });
    }
  });
  syncPath(folder);
  syncPath(file);
  syncOpenFile(readOnly, () => file);
  expect(synced).toHaveLength(2);
});
