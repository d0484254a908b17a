import { useState } from 'preact/hooks';
import { type Shell, spellCommand } from '../../../views/spell-command.js';
import { useApi } from '../api.js';

interface Words {
  words: string[];
}

function useCommand(words: string[]): string | undefined {
  const shell = useApi<Shell>('/shell').data;
  return shell && spellCommand(shell, words);
}

export function Command({ words }: Words) {
  return <CommandText command={useCommand(words) ?? ''} />;
}

/** A line may break between words, but not at the dashes of a flag. */
function CommandText({ command }: { command: string }) {
  const parts = command.split(/( )/);
  return (
    <code class="words">
      {parts.map((word, at) => (word === ' ' ? word : <span key={at}>{word}</span>))}
    </code>
  );
}

export function CommandLine({ words }: Words) {
  const command = useCommand(words);
  const [copied, setCopied] = useState<string>();
  if (!command) return null;
  return (
    <div class="command">
      <CommandText command={command} />
      {navigator.clipboard && (
        <button
          type="button"
          class="quiet"
          onClick={() => navigator.clipboard.writeText(command).then(() => setCopied(command))}
        >
          {copied === command ? 'Copied' : 'Copy'}
        </button>
      )}
    </div>
  );
}

/** Lists commands to run next, each under what it is for. */
export function Steps({ steps }: { steps: (Words & { text: string })[] }) {
  return steps.map(({ text, words }) => (
    <div key={text}>
      <p class="muted">{text}</p>
      <CommandLine words={words} />
    </div>
  ));
}
