// Turns the command's report into marks at the lines of the source.
import { resolve } from "node:path";
import * as vscode from "vscode";

interface Place {
  file: string;
  line: number;
  label?: string;
}

interface Story {
  message: string;
  locations: Place[];
  notes?: string[];
}

export interface Report {
  passed: boolean;
  compiler_messages: string;
  findings: (Story & { kind: string; severity: "error" | "warning"; help?: string })[];
  cases?: { name: string; passed: boolean; verdict: string; message: string }[];
  explanation?: Story;
}

interface Problem extends Story {
  code?: string;
  isWarning?: boolean;
}

function compilerProblems(messages: string): Problem[] {
  return [...messages.matchAll(/^(.+?)(?::(\d+):\d+|\((\d+)\)): (?:fatal )?(error|warning).*?: (.*)$/gm)].map(
    (found) => ({
      message: found[5] ?? "",
      locations: [{ file: found[1] ?? "", line: Number(found[2] ?? found[3]) }],
      isWarning: found[4] === "warning",
    }),
  );
}

function problemsOf(report: Report): Problem[] {
  const problems = compilerProblems(report.compiler_messages);
  for (const finding of report.findings) {
    const notes = [finding.help ?? "", ...(finding.notes ?? [])];
    problems.push({ ...finding, notes, code: finding.kind, isWarning: finding.severity === "warning" });
  }
  if (report.passed || problems.some((problem) => !problem.isWarning)) return problems;
  const failed = report.cases?.find((result) => !result.passed);
  const story = report.explanation ?? { message: failed?.name ?? report.compiler_messages, locations: [] };
  if (story.message)
    problems.push({ ...story, notes: [...(story.notes ?? []), failed?.message ?? ""], code: failed?.verdict });
  return problems;
}

async function locate(place: Place, cwd: string): Promise<vscode.Location | undefined> {
  try {
    const document = await vscode.workspace.openTextDocument(resolve(cwd, place.file));
    const line = document.lineAt(place.line - 1);
    return new vscode.Location(
      document.uri,
      line.range.with({ start: line.range.start.translate(0, line.firstNonWhitespaceCharacterIndex) }),
    );
  } catch {
    return undefined; // Source that was compiled at run time is in no file.
  }
}

/** A problem with no line of its own is shown at the top of `mainFile`. */
export async function diagnosticsOf(
  report: Report,
  mainFile: string,
  cwd: string,
): Promise<[vscode.Uri, vscode.Diagnostic[]][]> {
  const entries: [vscode.Uri, vscode.Diagnostic[]][] = [];
  for (const problem of problemsOf(report)) {
    const related: vscode.DiagnosticRelatedInformation[] = [];
    for (const place of problem.locations) {
      const location = await locate(place, cwd);
      if (location) related.push({ location, message: place.label ?? "" });
    }
    const { uri, range } =
      related[0]?.location ?? new vscode.Location(vscode.Uri.file(mainFile), new vscode.Position(0, 0));
    entries.push([
      uri,
      [
        {
          range,
          message: [problem.message, ...(problem.notes ?? [])].filter((line) => line !== "").join("\n"),
          severity: problem.isWarning ? vscode.DiagnosticSeverity.Warning : vscode.DiagnosticSeverity.Error,
          source: "gpulab",
          code: problem.code,
          relatedInformation: related.filter((information) => information.message !== ""),
        },
      ],
    ]);
  }
  return entries;
}
