// Starts `wits lsp` for .wits files.
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  const command = vscode.workspace.getConfiguration('wits').get('path', 'wits');
  const fileEvents = vscode.workspace.createFileSystemWatcher('**/*.wits');
  context.subscriptions.push(fileEvents);
  const documentSelector = ['file', 'untitled'].map((scheme) => ({ scheme, language: 'wits' }));
  client = new LanguageClient(
    'wits',
    'Wits',
    { command, args: ['lsp'] },
    { documentSelector, synchronize: { fileEvents } },
  );
  try {
    await client.start();
  } catch {
    client = undefined;
    vscode.window.showErrorMessage(
      `Cannot start '${command} lsp'. Install Wits, or give its full path in the setting wits.path.`,
    );
  }
};

exports.deactivate = () => client?.stop();
