import { useEffect, useRef, useState } from 'preact/hooks';
import type { QueryResult } from '../../../../jobs/query/types.js';
import { writesWords } from '../../../../views/query-commands.js';
import {
  causesOf,
  changesTitle,
  describeChange,
  describeTrust,
  noChanges,
  writerOf,
} from '../../../../views/query-view.js';
import { useApi, withQuery } from '../../api.js';
import { CommandLine } from '../../components/command.js';
import { Badge } from '../../components/indicators.js';
import { WhenLoaded } from '../../components/notices.js';
import './field-changes.css';

const FIRST_SPAN = 100;
const LISTED = 200;

interface FieldChangesProps {
  id: string;
  path: string;
  /** The changes lead up to this tick. */
  tick: number;
  onGo(tick: number): void;
  onClose(): void;
}

/** Lists a field's changes, latest first, each with the line that made it. */
export function FieldChanges({ id, path, tick, onGo, onClose }: FieldChangesProps) {
  const [span, setSpan] = useState(FIRST_SPAN);
  const from = Math.max(0, tick - span);
  const loaded = useApi<QueryResult>(
    withQuery(`/query/${encodeURIComponent(id)}`, { path, from, to: tick }),
  );
  const back = useRef<HTMLButtonElement>(null);
  useEffect(() => back.current?.focus({ preventScroll: true }), []);
  return (
    <section class="field-changes scroll-area" aria-label="Changes">
      <p class="row">
        <button ref={back} type="button" onClick={onClose}>
          Back to the state
        </button>
        <code>{path}</code>
      </p>
      <WhenLoaded loaded={loaded} what="Replaying, to find each change and its line">
        {(result) => {
          const { changes = [], omitted, verified } = result;
          const shown = changes.slice(-LISTED).reverse();
          const total = changes.length + (omitted.changes ?? 0);
          return (
            <>
              <p class={verified ? 'muted' : 'notice bad'}>
                <Badge word={verified ? 'pass' : 'untrusted'} /> {describeTrust(result)}
              </p>
              <p class="row">
                <strong>{changesTitle(result)}</strong>
                {total > shown.length && `${shown.length} of ${total}`}
                {from > 0 && (
                  <button type="button" class="quiet" onClick={() => setSpan(10 * span)}>
                    Look further back
                  </button>
                )}
              </p>
              {shown.length === 0 && <p class="muted">{noChanges(result)}</p>}
              <ol>
                {shown.map((change) => {
                  const [writer, ...callers] = writerOf(change);
                  const rest = [...callers, ...causesOf(change)];
                  return (
                    <li key={`${change.tick} ${change.path}`}>
                      <button type="button" class="quiet" onClick={() => onGo(change.tick)}>
                        tick {change.tick}
                      </button>{' '}
                      {change.path !== path && <b>{change.path.slice(path.length + 1)} </b>}
                      {describeChange(change)}
                      {rest.length === 0 ? (
                        <p>{writer}</p>
                      ) : (
                        <details>
                          <summary>{writer}</summary>
                          {rest.map((line, index) => (
                            <p key={index}>{line}</p>
                          ))}
                        </details>
                      )}
                    </li>
                  );
                })}
              </ol>
              {result.target === id && <CommandLine words={writesWords(id, path, tick, from)} />}
            </>
          );
        }}
      </WhenLoaded>
    </section>
  );
}
