// The handout and the profile page, which open beside the source.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { gpulabWithFile } from "./command";
import { Lab } from "./labs";

export async function openLab(lab: Lab): Promise<void> {
  const handout = vscode.Uri.file(lab.handout);
  await vscode.commands.executeCommand(
    "vscode.openWith",
    handout,
    "vscode.markdown.preview.editor",
    vscode.ViewColumn.Two,
  );
  // The source comes last, so that it gets the keys.
  await vscode.window.showTextDocument(vscode.Uri.file(lab.file), { viewColumn: vscode.ViewColumn.One });
}

export async function showProfile(file: string, lab: Lab | undefined, log: vscode.OutputChannel): Promise<void> {
  const name = lab?.name ?? basename(file);
  const stopping = new AbortController();
  const ran = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: vscode.l10n.t("Profiling {0}", name), cancellable: true },
    (_progress, cancellation) => {
      cancellation.onCancellationRequested(() => stopping.abort());
      return gpulabWithFile(["profile", lab?.name ?? file], "--html", dirname(file), stopping.signal);
    },
  );
  if (stopping.signal.aborted) return;
  log.replace(ran.said);
  if (ran.written === undefined) return log.show(true);
  const options = { enableScripts: true, localResourceRoots: [] };
  vscode.window.createWebviewPanel(
    "gpulab.profile",
    vscode.l10n.t("Profile of {0}", name),
    vscode.ViewColumn.Two,
    options,
  ).webview.html = ran.written;
}
