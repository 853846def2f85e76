// Starts `rulecard lsp`. The colours need no code, so they work even where the command is missing.
const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = workspace.getConfiguration("rulecard").get("command");
  client = new LanguageClient(
    "rulecard",
    "Rulecard",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "rulecard" })),
      synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.rules") },
    },
  );
  try {
    await client.start();
  } catch {
    window.showWarningMessage(
      `"${command} lsp" did not start. Install Rulecard with its lsp extra, or give its path in the setting rulecard.command.`,
    );
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
