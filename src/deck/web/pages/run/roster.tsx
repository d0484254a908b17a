import type { Agent } from '../../../../game/contract.js';
import { AgentBars } from '../../parts/marks.js';

interface RosterProps {
  agents: Agent[];
  selected: Agent['id'] | undefined;
  colorOf(agent: Agent): string;
  onSelect(id: Agent['id']): void;
}

const LISTED = 60;

/** The agents at this tick, with their tasks and bars. */
export function Roster({ agents, selected, colorOf, onSelect }: RosterProps) {
  const chosen = agents.find(({ id }) => id === selected);
  return (
    <aside class="roster" aria-label="Agents">
      <div class="chosen">
        {chosen ? (
          <>
            <h2>{chosen.name ?? `Agent ${chosen.id}`}</h2>
            <p>{chosen.task ?? 'No task'}</p>
            <p class="muted">
              {[
                chosen.team,
                `${chosen.zone} (${Math.floor(chosen.x)},${Math.floor(chosen.y)})`,
                `id ${chosen.id}`,
              ]
                .filter(Boolean)
                .join(' · ')}
            </p>
          </>
        ) : (
          <>
            <h2>{agents.length} agents</h2>
            <p class="muted">
              {selected === undefined
                ? 'Click one for its task.'
                : `Agent ${selected} is not here at this tick.`}
            </p>
          </>
        )}
      </div>
      <ul>
        {agents.slice(0, LISTED).map((agent) => (
          <li key={agent.id}>
            <button
              type="button"
              aria-pressed={agent.id === selected}
              onClick={() => onSelect(agent.id)}
            >
              <i style={{ background: colorOf(agent) }} />
              <span>
                {agent.name ?? `#${agent.id}`} <small>{agent.task}</small>
              </span>
              <span class="bars">
                <AgentBars bars={agent.bars} />
              </span>
            </button>
          </li>
        ))}
        {agents.length > LISTED && (
          <li class="muted">and {agents.length - LISTED} more, on the map</li>
        )}
      </ul>
    </aside>
  );
}
