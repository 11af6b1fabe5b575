// Connects VS Code's commands and events to the gpulab command.
import { dirname } from "node:path";
import * as vscode from "vscode";
import { Checker } from "./checker";
import { gpulab, MissingCommand } from "./command";
import { registerDebugger } from "./debugger";
import { Lab, Labs } from "./labs";
import { openLab, showProfile } from "./pages";

const sourceName = /\.(cu|cuh|hip|h|hpp|cpp)$/;

async function showError(error: unknown): Promise<void> {
  const choices = error instanceof MissingCommand ? [vscode.l10n.t("Open the setting")] : [];
  const chosen = await vscode.window.showErrorMessage(
    error instanceof Error ? error.message : String(error),
    ...choices,
  );
  if (chosen) await vscode.commands.executeCommand("workbench.action.openSettings", "gpulab.path");
}

/** When a handout or the output has the focus, it is the source beside that. */
function currentSource(): vscode.TextDocument | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.scheme === "file" && sourceName.test(editor.document.fileName))
    ?.document;
}

async function savedSource(): Promise<string> {
  const document = currentSource();
  if (!document) throw new Error(vscode.l10n.t("Open a .cu file first."));
  if (document.isDirty) await document.save();
  return document.fileName;
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("gpulab");
  const labs = new Labs(log);
  const checker = new Checker(log);

  const refresh = (): void => void labs.refresh().then(noteCurrentLab).catch(showError);
  async function noteCurrentLab(): Promise<void> {
    const lab = await labs.of(currentSource()?.fileName ?? "");
    await vscode.commands.executeCommand("setContext", "gpulab.isInLab", lab !== undefined);
  }
  async function currentLab(): Promise<Lab> {
    const lab = await labs.of(currentSource()?.fileName ?? "");
    if (!lab) throw new Error(vscode.l10n.t("Open a lab's file first."));
    return lab;
  }
  async function check(file: string): Promise<void> {
    await checker.check(file, await labs.of(file));
    refresh();
  }
  async function checkOnSave(file: string): Promise<void> {
    const isWanted = vscode.workspace.getConfiguration("gpulab").get("checkOnSave") && sourceName.test(file);
    if (isWanted && (await labs.of(file))) await check(file);
  }
  async function showOutputOf(words: string[], cwd: string): Promise<void> {
    log.replace((await gpulab(words, cwd)).said);
    log.show(true);
  }

  const commands: Record<string, (lab: Lab) => Promise<void>> = {
    openLab,
    handout: async () => openLab(await currentLab()),
    check: async () => check(await savedSource()),
    refresh: () => labs.refresh(),
    showOutput: async () => log.show(true),
    async hint() {
      const lab = await currentLab();
      await showOutputOf(["hint", lab.name], dirname(lab.file));
    },
    async profile() {
      const file = await savedSource();
      await showProfile(file, await labs.of(file), log);
    },
    async start() {
      const folder = vscode.workspace.workspaceFolders?.[0];
      if (!folder) throw new Error(vscode.l10n.t("Open an empty folder first."));
      await showOutputOf(["start", "."], folder.uri.fsPath);
      await labs.refresh();
    },
  };

  // A check in a terminal records its progress there too.
  const progress = vscode.workspace.createFileSystemWatcher("**/{gpulab.toml,.gpulab/progress/*}");
  context.subscriptions.push(
    log,
    checker,
    progress,
    progress.onDidCreate(refresh),
    progress.onDidChange(refresh),
    registerDebugger(labs),
    vscode.window.registerTreeDataProvider("gpulab.labs", labs),
    vscode.window.onDidChangeActiveTextEditor(noteCurrentLab),
    vscode.workspace.onDidChangeWorkspaceFolders(refresh),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("gpulab") && refresh()),
    vscode.workspace.onDidSaveTextDocument((document) => checkOnSave(document.fileName).catch(showError)),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`gpulab.${name}`, (lab: Lab) => run(lab).catch((error) => void showError(error))),
    ),
  );
  refresh();
}
