import { afterAll, expect, test } from "vitest";
import { launchBrowser, openSignedIn, sidewaysScroll } from "../support/browser";
import { addProject } from "../support/people";
import { shared } from "../support/shared";

const browser = await launchBrowser();
afterAll(() => browser.close());

/** The flags that lie on more than one line, and what selecting the whole block would copy. */
function measure(pre: HTMLElement) {
  const walker = document.createTreeWalker(pre, NodeFilter.SHOW_TEXT);
  const broken: string[] = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { 0: flag, index } of (node.textContent ?? "").matchAll(/--[a-z-]+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + flag.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(flag);
    }
  }
  getSelection()?.selectAllChildren(pre);
  return { broken, selected: getSelection()?.toString() };
}

test("no flag of a command breaks on a phone, and selecting it gives the exact command", async () => {
  const own = await addProject(shared.url);
  const command = `git push ${"--force-with-lease --no-verify ".repeat(4)}-${"x".repeat(80)}`;
  const { id } = await own.ask("run", { action: { tool: "Bash", input: { command } } });
  const { page } = await openSignedIn(browser, shared.url);
  async function check(text: string) {
    const block = page.locator("pre", { hasText: text });
    await block.waitFor();
    for (let width = 320; width <= 430; width += 10) {
      await page.setViewportSize({ width, height: 844 });
      expect(await block.evaluate(measure)).toEqual({ broken: [], selected: await block.textContent() });
      expect(await sidewaysScroll(page)).toBe(0);
    }
  }
  await page.goto(`/requests/${id}`);
  await check(command);
  await page.goto("/settings/connect");
  await page.getByRole("button", { name: "Make a token" }).tap();
  await check("--url");
  await page.close();
});
