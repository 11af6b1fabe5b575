// F5. The command itself speaks the Debug Adapter Protocol.
import { dirname } from "node:path";
import * as vscode from "vscode";
import { commandPath, languageVariable } from "./command";
import { Labs } from "./labs";

export function registerDebugger(labs: Labs): vscode.Disposable {
  const configurations: vscode.DebugConfigurationProvider = {
    // With no launch.json, the configuration is empty.
    resolveDebugConfiguration: (_folder, given) => ({
      ...given,
      type: "gpulab",
      request: "launch",
      name: given.name || "gpulab",
      program: given.program ?? (given.lab ? undefined : "${file}"),
    }),
    async resolveDebugConfigurationWithSubstitutedVariables(folder, given) {
      const lab = given.program && !given.lab ? await labs.of(given.program) : undefined;
      const hasBreakpoint = vscode.debug.breakpoints.some((breakpoint) => breakpoint.enabled);
      return {
        cwd: given.program ? dirname(given.program) : folder?.uri.fsPath,
        stopOnEntry: !hasBreakpoint,
        ...given,
        ...(lab && { lab: lab.name, program: lab.file }),
      };
    },
  };
  return vscode.Disposable.from(
    vscode.debug.registerDebugConfigurationProvider("gpulab", configurations),
    vscode.debug.registerDebugAdapterDescriptorFactory("gpulab", {
      createDebugAdapterDescriptor: (session) =>
        new vscode.DebugAdapterExecutable(commandPath(), ["debug", "--dap"], {
          env: languageVariable(),
          cwd: session.workspaceFolder?.uri.fsPath,
        }),
    }),
  );
}
