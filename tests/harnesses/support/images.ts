import fs from "node:fs";
import { expect, test } from "vitest";
import { noisePng } from "../../support/png";
import type { Connected } from "./agent";
import type { Reply } from "./dialects";
import type { Program } from "./programs";

/** `look` is the call with which this CLI reads an image. */
export function testImages(program: Program, connected: Connected, look: (path: string) => Reply) {
  test("an image that the agent reads becomes an attachment, and no base64 reaches the log", async () => {
    const agent = await connected();
    const image = noisePng(200);
    fs.writeFileSync(`${agent.repo}/scan.png`, image);
    agent.model.script.push(look(`${agent.repo}/scan.png`));
    await agent.start(program.headless("Read the scan"));
    const [call] = await agent.events("tool.finished");
    expect(call, JSON.stringify(call)).toMatchObject({ evidence: [{ label: "scan.png" }] });
    expect(await agent.soon(() => agent.api.attachment(call.evidence[0].attachment), "the image")).toEqual(image);
    expect(JSON.stringify(await agent.api.events(call.run))).not.toContain("iVBOR");
  });
}
