import type { Difference } from '../../../../state/diff.js';
import { differenceCells } from '../../../../views/difference-wording.js';
import type { TableColumn } from '../../components/table.js';
import { PlainTable } from '../../components/table.js';

interface DifferencesProps {
  differences: Difference[];
  total: number | undefined;
  sides: [string, string];
}

export function Differences({ differences, total = 0, sides }: DifferencesProps) {
  if (differences.length === 0) return null;
  return (
    <div class="differences">
      <PlainTable
        rows={differences.map(differenceCells)}
        columns={['path', ...sides].map(
          (name, at): TableColumn<string[]> => [name, (cells) => cells[at]],
        )}
      />
      {total > differences.length && <p class="muted">and {total - differences.length} more</p>}
    </div>
  );
}
