import type { Finding } from '../../../../motion/finding.js';
import type { RunRecord } from '../../../../play/record.js';
import type { AnalyzeResult } from '../../../../postmortem/analyze.js';
import type { Loaded } from '../../api.js';
import { Card } from '../../parts/layout.js';
import { Badge } from '../../parts/marks.js';
import { When } from '../../parts/states.js';
import { findingsOf } from './moments.js';

interface PostmortemProps {
  analysis: Loaded<AnalyzeResult>;
  run: RunRecord | undefined;
  onChoose(finding: Finding, tick: number): void;
}

export function Postmortem({ analysis, run, onChoose }: PostmortemProps) {
  return (
    <Card title="Post-mortem">
      <When loaded={analysis} what="Checking the replay, and looking for stuck agents">
        {(result) => (
          <div class="stack">
            <p>
              <Badge word={result.replay.result} />
            </p>
            <table>
              <tbody>
                {findingsOf(run, result).map(({ finding, tick }) => (
                  <tr key={JSON.stringify(finding)}>
                    <td>
                      <button type="button" onClick={() => onChoose(finding, tick)}>
                        {finding.kind}
                      </button>
                    </td>
                    <td>{finding.task}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </When>
    </Card>
  );
}
