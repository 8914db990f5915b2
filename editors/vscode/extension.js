import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

/** Restarts take turns, so that no server is left behind. */
let restarting = Promise.resolve();

/** @param {vscode.ExtensionContext} context */
export function activate(context) {
  const output = vscode.window.createOutputChannel("Quartz", { log: true });
  const restart = () => (restarting = restarting.then(stop).then(() => start(output)));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("quartz.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("quartz.path") && restart()),
  );
  return restart();
}

export function deactivate() {
  return restarting.then(stop);
}

/** @param {vscode.LogOutputChannel} outputChannel */
async function start(outputChannel) {
  const command = vscode.workspace.getConfiguration("quartz").get("path", "quartz");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "quartz" }));
  client = new LanguageClient("quartz", "Quartz", { command, args: ["lsp"] }, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot run "${command} lsp". Install Quartz, or set quartz.path.`);
  }
}

async function stop() {
  if (client?.isRunning()) {
    await client.stop().catch((error) => client?.error("The server did not stop in time", error, false));
  }
}
