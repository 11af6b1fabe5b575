// Drives `gpulab debug --dap` with the client that VS Code's own debuggers are tested with.
import { DebugClient } from "@vscode/debugadapter-testsupport";
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { spawn } from "node:child_process";
import { after, test, TestContext } from "node:test";

const sum = resolve("../../tests/cli/programs/sum.cu");
const lines = readFileSync(sum, "utf8").split("\n");
const lineOf = (text: string) => lines.findIndex((line) => line.includes(text)) + 1;
const folder = mkdtempSync(join(tmpdir(), "gpulab 调试 "));
after(() => rmSync(folder, { recursive: true }));

function fileWith(source: string) {
  const file = join(mkdtempSync(join(folder, "case")), "program.cu");
  writeFileSync(file, source);
  return file;
}

class Editor extends DebugClient {
  threadId = 0;
  printed = "";

  constructor(context: TestContext) {
    super("", "", "gpulab");
    const adapter = spawn(process.env.GPULAB ?? "", ["debug", "--dap"], { stdio: ["pipe", "pipe", "inherit"] });
    this.connect(adapter.stdout, adapter.stdin);
    this.defaultTimeout = 120_000;
    this.on("output", (event) => (this.printed += event.body.output));
    context.after(() => adapter.stdin.end());
  }

  async stopAfter(request: Promise<unknown>) {
    const [, event] = await Promise.all([request, this.waitForEvent("stopped")]);
    this.threadId = event.body.threadId;
    return { ...event.body, frames: await this.frames(this.threadId) };
  }

  async begin(launch: object, breakpoints: { line: number; condition?: string }[] = []) {
    await this.initializeRequest();
    await this.launchRequest(launch);
    await this.setBreakpointsRequest({ source: { path: sum }, breakpoints });
    return this.stopAfter(this.configurationDoneRequest());
  }

  async frames(threadId: number) {
    return (await this.stackTraceRequest({ threadId })).body.stackFrames;
  }

  async variables(variablesReference: number, range = {}) {
    return (await this.variablesRequest({ variablesReference, ...range })).body.variables;
  }

  async variable(scopeName: string, name: string) {
    const [frame] = await this.frames(this.threadId);
    const { scopes } = (await this.scopesRequest({ frameId: frame?.id ?? 0 })).body;
    const scope = scopes.find((one) => one.name === scopeName);
    const found = (await this.variables(scope?.variablesReference ?? 0)).find((one) => one.name === name);
    assert.ok(found, `${scopeName} has ${name}`);
    return found;
  }

  async valueOf(expression: string) {
    return (await this.evaluateRequest({ expression })).body.result;
  }
}

test("a conditional breakpoint, variables, and steps in both directions", async (context) => {
  const editor = new Editor(context);
  const line = lineOf("twice(in[i])");
  const stop = await editor.begin({ program: sum }, [{ line, condition: "i == 69" }]);
  assert.deepEqual([stop.reason, stop.frames[0].line, stop.frames[0].source.path], ["breakpoint", line, sum]);
  assert.equal((await editor.variable("Locals", "i")).value, "69");
  assert.match((await editor.variable("All lanes", "i")).value, /^64, 65, .* 95$/);
  const input = await editor.variable("Locals", "in");
  assert.equal(input.indexedVariables, 128);
  const part = await editor.variables(input.variablesReference, { filter: "indexed", start: 100, count: 2 });
  assert.deepEqual(
    part.map((element) => `${element.name} ${element.type} ${element.value}`),
    ["[100] float 100", "[101] float 101"],
  );
  assert.equal((await editor.variable("Shared and global", "tile")).type, "float[64]");

  const thread = () => ({ threadId: editor.threadId });
  const inside = await editor.stopAfter(editor.stepInRequest(thread()));
  assert.deepEqual(
    inside.frames.map((frame: { name: string }) => frame.name),
    ["twice", "sum"],
  );
  await editor.stopAfter(editor.stepOutRequest(thread()));
  await editor.stopAfter(editor.nextRequest(thread()));
  assert.equal(await editor.valueOf("tile[5]"), "138");
  assert.equal((await editor.stopAfter(editor.stepBackRequest(thread()))).frames[0].line, line);
  assert.equal(await editor.valueOf("tile[5]"), "<unset>");

  const [exited] = await Promise.all([editor.waitForEvent("exited"), editor.continueRequest(thread())]);
  assert.equal(exited.body.exitCode, 0);
  assert.equal(editor.printed, "4032 12224\n");
});

test("a data breakpoint stops at the thread that writes the element", async (context) => {
  const editor = new Editor(context);
  assert.equal((await editor.begin({ program: sum, stopOnEntry: true })).reason, "entry");
  const { variablesReference } = await editor.variable("Locals", "out");
  const { dataId } = (await editor.dataBreakpointInfoRequest({ variablesReference, name: "[1]" })).body;
  await editor.setDataBreakpointsRequest({ breakpoints: [{ dataId: dataId ?? "" }] });
  const stop = await editor.stopAfter(editor.continueRequest({ threadId: editor.threadId }));
  assert.deepEqual([stop.reason, stop.frames[0].line], ["data breakpoint", lineOf("out[blockIdx.x]")]);
  assert.equal(stop.text, "thread 0 writes out[1] = 12224");
});

test("a race is an exception, with both of its threads", async (context) => {
  const editor = new Editor(context);
  const program = fileWith(lines.filter((line) => line !== "    __syncthreads();").join("\n"));
  assert.equal((await editor.begin({ program })).reason, "exception");
  assert.equal((await editor.exceptionInfoRequest({ threadId: editor.threadId })).body.exceptionId, "race");
  const names = (await editor.threadsRequest()).body.threads.map((thread) => thread.name).join("\n");
  assert.match(names, /thread 0 of block 0/);
  assert.match(names, /thread 16 of block 0/);
});

test("an endless kernel can be paused", async (context) => {
  const editor = new Editor(context);
  const program = fileWith(`__global__ void count(long* out) {
    for (long i = 0; i >= 0; i++) *out = i;
  }
  int main() { long* out; cudaMalloc(&out, 8); count<<<1, 1>>>(out); cudaDeviceSynchronize(); }`);
  await editor.begin({ program, stopOnEntry: true });
  await editor.continueRequest({ threadId: editor.threadId });
  const stop = await editor.stopAfter(editor.pauseRequest({ threadId: editor.threadId }));
  assert.deepEqual([stop.reason, stop.frames[0].line], ["pause", 2]);
});

test("a lab's case is debugged with the test's inputs", async (context) => {
  const editor = new Editor(context);
  const program = resolve("../../labs/1-first-kernels/vector-add/solution.cu");
  await editor.begin({ lab: "vector-add", program, case: "whole blocks", stopOnEntry: true });
  assert.equal(await editor.valueOf("n"), "1024");
});

test("a file that does not compile fails the launch, with the compiler's message", async (context) => {
  const editor = new Editor(context);
  await editor.initializeRequest();
  const launch: object = { program: fileWith("int main() { return missing; }") };
  await assert.rejects(editor.launchRequest(launch), /missing/);
});
