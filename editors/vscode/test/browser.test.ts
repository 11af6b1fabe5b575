// Works through a lab as a student would, in a real browser, with code-server. It saves screenshots in build/screenshots.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test, TestContext } from "node:test";
import { chromium, Page } from "playwright-core";

const gpulab = process.env.GPULAB ?? "";
const screenshots = resolve("../../build/screenshots");
const solution = readFileSync("../../labs/1-first-kernels/vector-add/solution.cu", "utf8");

async function openEditor(context: TestContext, language: string) {
  const home = mkdtempSync(join(tmpdir(), "gpulab-editor-"));
  const workspace = join(home, "gpu-labs");
  execFileSync(gpulab, ["start", workspace, "--lang", language]);
  const settings = {
    "gpulab.path": gpulab,
    "gpulab.language": language,
    "files.autoSave": "off",
    "editor.minimap.enabled": false,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "extensions.ignoreRecommendations": true,
    "chat.disableAIFeatures": true,
  };
  for (const scope of ["User", "Machine"]) {
    mkdirSync(join(home, scope));
    writeFileSync(join(home, scope, "settings.json"), JSON.stringify(settings));
  }
  const folders = [
    "--config",
    join(home, "config.yaml"),
    "--user-data-dir",
    home,
    "--extensions-dir",
    join(home, "extensions"),
  ];
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  execFileSync("code-server", [...folders, "--install-extension", resolve("../../build/gpulab.vsix")], { env });

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...folders, ...quiet, "--bind-addr", "127.0.0.1:0"], {
    env: { ...env, PASSWORD: home },
    stdio: ["ignore", "pipe", "ignore"],
    detached: true, // It starts other processes, which are stopped with it as a group.
  });
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  context.after(async () => {
    await page.screenshot({ path: join(screenshots, `${language}-last.png`) });
    await browser.close();
    process.kill(-Number(server.pid));
    await once(server, "exit");
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  const page = await browser.newPage({ viewport: { width: 1600, height: 860 } });
  page.setDefaultTimeout(30_000);
  let said = "";
  server.stdout.on("data", (text) => (said += text));
  while (!/listening on http/.test(said)) await page.waitForTimeout(100);
  await page.goto(`${/listening on (http\S+)/.exec(said)?.[1]}?folder=${encodeURIComponent(workspace)}`);
  await page.locator("input[name=password]").fill(home);
  await page.keyboard.press("Enter");

  await page.locator(".activitybar").getByLabel("gpulab").first().click();
  await page.locator(".sidebar").getByText("vector-add", { exact: true }).click();
  await page.locator(".view-lines").getByText("vectorAdd").first().waitFor();
  return page;
}

// Pasting keeps the text as it is. Typing would close brackets and indent.
async function saveAs(page: Page, source: string) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.locator(".editor-group-container .view-lines").first().click();
  await page.evaluate((text) => navigator.clipboard.writeText(text), source);
  for (const keys of ["Control+A", "Control+V"]) await page.keyboard.press(keys);
  await page.locator(".tab.dirty").waitFor();
  for (const keys of ["Control+Home", "Control+S"]) await page.keyboard.press(keys);
}

async function runCommand(page: Page, title: string) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list").getByText(title).first().click();
}

async function textOfWebview(page: Page, wanted: RegExp) {
  for (let tries = 0; tries < 400; tries++) {
    for (const frame of page.frames().slice(1)) {
      const text = await frame.evaluate(() => document.body?.innerText ?? "").catch(() => "");
      if (wanted.test(text)) return text;
    }
    await page.waitForTimeout(100);
  }
  assert.fail(`no page shows ${wanted}`);
}

const shoot = (page: Page, name: string) => page.screenshot({ path: join(screenshots, `${name}.png`) });

test("a student fails, takes a hint, debugs, passes and profiles", async (context) => {
  const page = await openEditor(context, "en");
  await textOfWebview(page, /gpuMemcpy/);

  await saveAs(page, solution.replace("int i =", "int i = missing +"));
  await page.locator(".squiggly-error").first().waitFor();
  await saveAs(page, solution.replace("if (i < n) ", ""));
  await page.locator(".panel").getByText("FAIL").first().waitFor();
  await page.keyboard.press("F8");
  await page.locator(".marker-widget").getByText("past the end").first().waitFor();
  await shoot(page, "finding");
  await page.keyboard.press("Escape");

  await runCommand(page, "gpulab: Show a Hint");
  await page.locator(".panel").getByText("1/").first().waitFor();

  await page.locator(".editor-group-container .view-lines").first().click();
  await page.keyboard.press("F5");
  await page.locator(".debug-variables").getByText("elements").first().waitFor();
  await page.keyboard.press("F5");
  await page.locator(".exception-widget").getByText("past the end").waitFor();
  await page.locator(".debug-variables").getByText("All lanes").click();
  await page
    .locator(".debug-variables")
    .getByText(/1024, 1025/)
    .waitFor();
  await shoot(page, "debugger");
  await page.keyboard.press("Shift+F5");
  await page.locator(".exception-widget").waitFor({ state: "detached" });

  await page.locator(".activitybar").getByLabel("gpulab").first().click();
  await saveAs(page, solution.replace("a[i] + b[i]", "a[i] - b[i]"));
  await page.locator(".panel").getByText("wrong-output").first().waitFor();
  await page.keyboard.press("F8");
  await page.locator(".marker-widget").getByText("wrote sum[0]").first().waitFor();
  await shoot(page, "wrong-value");
  await page.keyboard.press("Escape");

  await saveAs(page, solution);
  await page.locator(".statusbar").getByText("vector-add passed").waitFor();
  await page.locator(".sidebar").getByText("1 of 4 passed").waitFor();
  assert.equal(await page.locator(".squiggly-error").count(), 0);
  await runCommand(page, "gpulab: Show the Profile");
  await textOfWebview(page, /sectors/);
  await shoot(page, "profile");
});

test("the handout and the findings are in Chinese", async (context) => {
  const page = await openEditor(context, "zh");
  await textOfWebview(page, /核函数/);
  await saveAs(page, solution.replace("if (i < n) ", ""));
  await page.locator(".squiggly-error").first().waitFor();
  await page.keyboard.press("F8");
  await page.locator(".marker-widget").getByText("核函数").first().waitFor();
  await shoot(page, "chinese");
});

test("each of the extension's own texts has a translation", () => {
  const keysOf = (file: string) => Object.keys(JSON.parse(readFileSync(file, "utf8"))).sort();
  assert.deepEqual(keysOf("package.nls.zh-cn.json"), keysOf("package.nls.json"));
  const sources = execFileSync("sh", ["-c", "cat src/*.ts"], { encoding: "utf8" });
  const texts = [...sources.matchAll(/l10n\.t\(\s*"([^"]+)"/g)].map((found) => found[1]);
  assert.deepEqual(keysOf("l10n/bundle.l10n.zh-cn.json"), [...new Set(texts)].sort());
});
