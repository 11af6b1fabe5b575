// Runs the gpulab command, which has all the logic.
import { spawn } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";

export interface Ran {
  succeeded: boolean;
  output: string;
  /** Standard output and standard error, as a terminal would show them. */
  said: string;
}

export class MissingCommand extends Error {}

export function commandPath(): string {
  return vscode.workspace.getConfiguration("gpulab").get("path", "gpulab");
}

/** With an English VS Code, the command follows the user's locale as it does in a terminal. */
export function languageVariable(): Record<string, string> {
  const chosen = vscode.workspace.getConfiguration("gpulab").get<string>("language", "auto");
  if (chosen !== "auto") return { GPULAB_LANG: chosen };
  return vscode.env.language.startsWith("zh") ? { GPULAB_LANG: "zh" } : {};
}

export function gpulab(words: string[], cwd: string, signal?: AbortSignal): Promise<Ran> {
  return new Promise((resolve, reject) => {
    // On SIGINT the command stops what it has started, and removes its temporary files.
    const child = spawn(commandPath(), words, {
      cwd,
      env: { ...process.env, ...languageVariable() },
      stdio: ["ignore", "pipe", "pipe"],
      signal,
      killSignal: "SIGINT",
    });
    let output = "";
    let said = "";
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      said += text;
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => (said += text));
    child.on("close", (status) => resolve({ succeeded: status === 0, output, said }));
    child.on("error", (error) => {
      if (signal?.aborted) return;
      const message = vscode.l10n.t(
        "Cannot run `{0}`. Install gpulab, or give its whole path in the setting gpulab.path.",
        commandPath(),
      );
      reject(new MissingCommand(message, { cause: error }));
    });
  });
}

/** Runs the command with an option such as --report, and also returns the file, if the command wrote it. */
export async function gpulabWithFile(
  words: string[],
  option: "--report" | "--html",
  cwd: string,
  signal: AbortSignal,
): Promise<Ran & { written?: string }> {
  const folder = await mkdtemp(join(tmpdir(), "gpulab-vscode-"));
  try {
    const file = join(folder, option === "--html" ? "page.html" : "report.json");
    const ran = await gpulab([...words, option, file], cwd, signal);
    return { ...ran, written: await readFile(file, "utf8").catch(() => undefined) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
