import { afterAll, expect, test } from "vitest";
import { ciJobs } from "@/tests/support/ci-jobs";
import { removeFolder, tempFolder } from "@/tests/support/process";
import { currentCiJob } from "./ci";

const folder = tempFolder();
afterAll(() => removeFolder(folder));

test.each(Object.entries(ciJobs(folder)))("%s", (_, { env, job }) => {
  expect(currentCiJob(env)).toEqual(job);
});
