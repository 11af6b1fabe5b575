// The labs of the open folders, and the tree that shows their progress.
import { dirname } from "node:path";
import * as vscode from "vscode";
import { gpulab } from "./command";

/** An entry of `gpulab list --json`. */
export interface Lab {
  name: string;
  chapter_title: string;
  title: string;
  progress: "not-started" | "started" | "passed" | "changed";
  file: string;
  handout: string;
}

interface Chapter {
  title: string;
  labs: Lab[];
}

function passedText(labs: Lab[]): string {
  return vscode.l10n.t("{0} of {1} passed", labs.filter((lab) => lab.progress === "passed").length, labs.length);
}

function itemOfLab(lab: Lab): vscode.TreeItem {
  const looks = {
    "not-started": { word: "", icon: new vscode.ThemeIcon("circle-large-outline") },
    started: { word: vscode.l10n.t("started"), icon: new vscode.ThemeIcon("edit") },
    passed: {
      word: vscode.l10n.t("passed"),
      icon: new vscode.ThemeIcon("pass-filled", new vscode.ThemeColor("testing.iconPassed")),
    },
    changed: { word: vscode.l10n.t("changed"), icon: new vscode.ThemeIcon("pass") },
  }[lab.progress];
  return {
    id: lab.file,
    label: lab.name,
    description: looks.word,
    tooltip: lab.title,
    iconPath: looks.icon,
    command: { command: "gpulab.openLab", title: lab.title, arguments: [lab] },
  };
}

export class Labs implements vscode.TreeDataProvider<Chapter | Lab> {
  private labs: Lab[] = [];
  private latestRefresh = Promise.resolve();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly log: vscode.OutputChannel) {}

  refresh(): Promise<void> {
    const refreshed = this.latestRefresh.then(() => this.load());
    this.latestRefresh = refreshed.catch(() => undefined);
    return refreshed;
  }

  /** The lab whose folder has this file. */
  async of(file: string): Promise<Lab | undefined> {
    await this.latestRefresh;
    return this.labs.find((lab) => dirname(lab.file) === dirname(file));
  }

  getChildren(parent?: Chapter | Lab): (Chapter | Lab)[] {
    if (parent) return "labs" in parent ? parent.labs : [];
    const titles = new Set(this.labs.map((lab) => lab.chapter_title));
    return [...titles].map((title) => ({ title, labs: this.labs.filter((lab) => lab.chapter_title === title) }));
  }

  getTreeItem(node: Chapter | Lab): vscode.TreeItem {
    if (!("labs" in node)) return itemOfLab(node);
    return {
      id: node.title,
      label: node.title,
      description: passedText(node.labs),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    };
  }

  private async load(): Promise<void> {
    const labs: Lab[] = [];
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      const ran = await gpulab(["list", "--json"], folder.uri.fsPath);
      if (!ran.succeeded) this.log.append(ran.said);
      // Outside a workspace, the command lists the course's labs with no files.
      else labs.push(...(JSON.parse(ran.output) as Lab[]).filter((lab) => lab.file !== undefined));
    }
    this.labs = labs;
    this.changed.fire();
  }
}
