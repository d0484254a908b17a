import type { ComponentChildren } from 'preact';
import type { LiveRun } from '../../../../formats/live-record.js';
import type { OriginContext } from '../../../../formats/origin.js';
import { gameTime, liveRunRow } from '../../../../views/live-rows.js';
import { AgentBars } from '../../components/indicators.js';
import { playedName, stateColor } from '../../components/labels.js';
import { Card } from '../../components/layout.js';
import { OriginLine } from '../../components/origin.js';

interface RunCardProps {
  run: LiveRun;
  context: OriginContext;
  stop: ComponentChildren;
}

export function RunCard({ run, context, stop }: RunCardProps) {
  const { seed, state, agents, milestones } = run;
  const { time, progress, pace, origin } = liveRunRow(run, context);
  const facts = [progress && `progress ${progress}`, pace];
  return (
    <Card
      title={
        <>
          {playedName(run)} <span class="muted">seed {seed}</span>
        </>
      }
      actions={stop}
    >
      <p class="now">
        <strong>{time}</strong> {state}
      </p>
      <p class="facts muted">{facts.filter(Boolean).join(' · ')}</p>
      <OriginLine origin={origin} />
      <Timeline run={run} />
      <ul class="agents" aria-label="Agents">
        {agents.map(({ id, name, task, bars }) => (
          <li key={id}>
            <span>
              {name ?? `#${id}`} <small class="muted">{task}</small>
            </span>
            <AgentBars bars={bars} />
          </li>
        ))}
      </ul>
      {milestones.length > 0 && <p class="facts muted">Reached {milestones.join(', ')}</p>}
    </Card>
  );
}

/** Draws the latest states, each as wide as it lasted. */
function Timeline({ run }: { run: LiveRun }) {
  const { timeline, ticksPerSecond } = run;
  if (timeline.length === 0) return null;
  const states = [...new Set(timeline.map(({ state }) => state))].sort();
  return (
    <div class="states">
      <ol aria-label="Status timeline">
        {timeline.map(({ tick, state }, index) => {
          const label = `${gameTime({ tick, ticksPerSecond })} ${state}`;
          const flexGrow = (timeline[index + 1]?.tick ?? run.tick + 1) - tick;
          return (
            <li
              key={tick}
              title={label}
              aria-label={label}
              style={{ flexGrow, background: stateColor(state) }}
            />
          );
        })}
      </ol>
      <p class="facts muted">
        {states.map((state) => (
          <span key={state}>
            <i style={{ background: stateColor(state) }} />
            {state}
          </span>
        ))}
      </p>
    </div>
  );
}
