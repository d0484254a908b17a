import { useState } from 'preact/hooks';
import { shellQuote } from '../../../views/format-value.js';
import type { Shell } from '../../launch.js';
import { useApi } from '../api.js';

interface Words {
  words: string[];
}

function useCommand(words: string[]): string | undefined {
  const shell = useApi<Shell>('/shell').data;
  return shell && [shell.program, ...[...words, ...shell.flags].map(shellQuote)].join(' ');
}

export function Command({ words }: Words) {
  return <code>{useCommand(words)}</code>;
}

export function CommandLine({ words }: Words) {
  const command = useCommand(words);
  const [copied, setCopied] = useState<string>();
  if (!command) return null;
  return (
    <div class="command">
      <code>
        {command
          .split(/( )/)
          .map((word, at) => (word === ' ' ? word : <span key={at}>{word}</span>))}
      </code>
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
