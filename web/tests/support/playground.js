// The playground as a user works it.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { launch, serveSite } from "./site.js";

const PATIENCE_MILLISECONDS = Number(process.env.PATIENCE_MILLISECONDS ?? 30_000);

export const example = (name) => readFileSync(new URL(`../../examples/${name}`, import.meta.url), "utf8");
export const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

/** Repeats a check until it no longer throws. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(50);
    }
  }
}

/** Waits until the text of what a locator finds matches, with all white space read as one space. */
export function shows(locator, pattern) {
  return eventually(async () => assert.match((await locator.allInnerTexts()).join(" ").replace(/\s+/g, " "), pattern));
}

/** Runs `body` on a folder that holds `files`, an object from path to content. */
export async function inTemporaryFolder(files, body) {
  const folder = mkdtempSync(path.join(tmpdir(), "dxlens-"));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), content);
    }
    await body(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export class Playground {
  constructor(page, site) {
    this.page = page;
    this.site = site;
    this.editor = page.locator(".cm-content");
    this.problems = page.locator(".problems");
  }

  async visit(address = "") {
    await this.page.goto(new URL(address, this.site.url).href);
    await this.editor.waitFor();
    return this;
  }

  /** Opens an address in a second tab of the same browser. */
  async secondTab(address) {
    return new Playground(await this.page.context().newPage(), this.site).visit(address);
  }

  pane(title) {
    return this.page.getByRole("tabpanel", { name: title, exact: true });
  }

  async show(title) {
    await this.page.getByRole("tab", { name: title, exact: true }).click();
    return this.pane(title);
  }

  press(name, within = this.page) {
    return within.getByRole("button", { name, exact: true }).click();
  }

  /** Replaces the editor's text. */
  async paste(text) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  /** Puts the cursor at the end of the first match of a text, which stays selected. */
  async find(text) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+Home");
    await this.page.keyboard.press("ControlOrMeta+f");
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
    await this.page.keyboard.press("Escape");
  }

  async replace(text, replacement) {
    await this.find(text);
    await this.page.keyboard.insertText(replacement);
  }

  /** Opens files, given as a path or as an object from name to content, with an entry of the Open menu. */
  async open(files, entry = "Files…") {
    await this.press("Open");
    await this.choose(files, () => this.press(entry));
  }

  async choose(files, action) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), action()]);
    const payload = ([name, content]) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
    await chooser.setFiles(typeof files === "string" ? files : Object.entries(files).map(payload));
  }

  async download(name, within) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name, within)]);
    return readFileSync(await download.path());
  }

  async copy(name, within) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press(name, within);
    return eventually(async () => {
      const text = await this.page.evaluate(() => navigator.clipboard.readText());
      assert.notEqual(text, "");
      return text.replaceAll("\r\n", "\n");
    });
  }

  async link() {
    await this.press("Share");
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  /** The signed container of an example. */
  async compiled(name) {
    await this.visit(`#example=${name}`);
    await shows(this.problems, /Valid and signed/);
    return this.download("Download", this.page.getByRole("banner"));
  }
}

/**
 * Returns a `test` that hands its body a playground in a fresh browser profile. A test fails on any uncaught error
 * that it does not take out of `errors`, and on any request that leaves this machine's test servers.
 */
export function browserTests() {
  let browser, site;
  before(async () => ([browser, site] = await Promise.all([launch(), serveSite()])));
  after(async () => {
    await browser.close();
    site.close();
  });
  return (name, body) =>
    test(name, async () => {
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, permissions: ["clipboard-read", "clipboard-write"] });
      context.setDefaultTimeout(PATIENCE_MILLISECONDS);
      const errors = [];
      context.on("weberror", (error) => errors.push(error.error().message));
      context.on("request", (request) => /^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || errors.push(request.url()));
      try {
        await body(new Playground(await context.newPage(), site), errors);
        assert.deepEqual(errors, []);
      } finally {
        await context.close();
      }
    });
}
