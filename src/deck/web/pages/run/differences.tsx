import type { Warning } from '../../../../errors.js';
import { differenceCells } from '../../../../render/difference-wording.js';
import type { Difference } from '../../../../state/diff.js';
import { Message } from '../../components/notices.js';

interface DifferencesProps {
  differences: Difference[];
  total: number | undefined;
  sides: [string, string];
}

export function Differences({ differences, total = 0, sides }: DifferencesProps) {
  if (differences.length === 0) return null;
  return (
    <div class="differences">
      <table>
        <thead>
          <tr>
            {['path', ...sides].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {differences.map(differenceCells).map(([path, left, right]) => (
            <tr key={path}>
              <td>{path}</td>
              <td>{left}</td>
              <td>{right}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {total > differences.length && <p class="muted">and {total - differences.length} more</p>}
    </div>
  );
}

export function Warnings({ warnings }: { warnings: Pick<Warning, 'message'>[] }) {
  return (
    <>
      {warnings.map(({ message }) => (
        <div key={message} class="notice warn">
          <p>
            <Message text={message} />
          </p>
        </div>
      ))}
    </>
  );
}
