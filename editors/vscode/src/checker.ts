// Checks a lab or runs a program, and shows the result. A new check replaces one that is still running.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { gpulabWithFile } from "./command";
import { diagnosticsOf, Report } from "./diagnostics";
import { Lab } from "./labs";

export class Checker implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection("gpulab");
  private readonly status = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);
  private running = new AbortController();

  constructor(private readonly log: vscode.OutputChannel) {
    this.status.command = "gpulab.showOutput";
  }

  async check(file: string, lab: Lab | undefined): Promise<void> {
    this.running.abort();
    const { signal } = (this.running = new AbortController());
    const name = lab?.name ?? basename(file);
    this.status.text = `$(sync~spin) ${vscode.l10n.t("Checking {0}", name)}`;
    this.status.show();
    let report: Report | undefined;
    try {
      const ran = await gpulabWithFile(lab ? ["check", lab.name] : ["run", file], "--report", dirname(file), signal);
      if (signal.aborted) return;
      report = ran.written === undefined ? undefined : (JSON.parse(ran.written) as Report);
      const entries = report ? await diagnosticsOf(report, lab?.file ?? file, dirname(file)) : [];
      this.diagnostics.clear();
      this.diagnostics.set(entries);
      this.log.replace(ran.said);
      if (!lab || !report?.passed) this.log.show(true);
    } finally {
      if (!signal.aborted) {
        this.status.text = report?.passed
          ? `$(pass) ${vscode.l10n.t("{0} passed", name)}`
          : `$(error) ${vscode.l10n.t("{0} failed", name)}`;
      }
    }
  }

  dispose(): void {
    this.running.abort();
    this.diagnostics.dispose();
    this.status.dispose();
  }
}
