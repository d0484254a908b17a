import { useState } from 'preact/hooks';
import type { Agent } from '../../../../game/contract.js';
import { count } from '../../../../views/format-value.js';
import { AgentBars } from '../../components/indicators.js';

interface AgentListProps {
  agents: Agent[];
  selected: Agent['id'] | undefined;
  colorOf(agent: Agent): string;
  /** These agents head the list. */
  first: Agent['id'][] | undefined;
  onSelect(id: Agent['id'] | undefined): void;
}

const PAGE = 60;

const nameOf = ({ name, id }: Agent) => name ?? (typeof id === 'number' ? `#${id}` : id);

export function AgentList({ agents, selected, colorOf, first = [], onSelect }: AgentListProps) {
  const [listed, setListed] = useState(PAGE);
  const leading = new Set(first);
  const inOrder = agents.toSorted((a, b) => Number(leading.has(b.id)) - Number(leading.has(a.id)));
  const chosen = agents.find(({ id }) => id === selected);
  return (
    <aside class="agent-list" aria-label="Agents">
      <div class="chosen">
        {chosen ? (
          <>
            <h2>{chosen.name ?? `Agent ${chosen.id}`}</h2>
            <p>{chosen.task ?? 'No task'}</p>
            <p class="muted">
              {[
                chosen.team,
                `${chosen.zone} (${Math.floor(chosen.x)},${Math.floor(chosen.y)})`,
                chosen.name !== undefined && `id ${chosen.id}`,
              ]
                .filter(Boolean)
                .join(' · ')}
            </p>
          </>
        ) : (
          <>
            <h2>{count(agents.length, 'agent')}</h2>
            <p class="muted">
              {selected === undefined
                ? 'Click one to find it on the map.'
                : `Agent ${selected} is not here at this tick.`}
            </p>
          </>
        )}
      </div>
      <ul>
        {inOrder.slice(0, listed).map((agent) => (
          <li key={agent.id}>
            <button
              type="button"
              aria-pressed={agent.id === selected}
              onClick={() => onSelect(agent.id)}
            >
              <i style={{ background: colorOf(agent) }} />
              <span>
                {nameOf(agent)} <small>{agent.task}</small>
              </span>
              <span class="bars">
                <AgentBars bars={agent.bars} />
              </span>
            </button>
          </li>
        ))}
        {agents.length > listed && (
          <li>
            <button type="button" class="quiet more" onClick={() => setListed(2 * listed)}>
              Show more of {agents.length}
            </button>
          </li>
        )}
      </ul>
    </aside>
  );
}

/** The select replaces the list where two worlds take its room. */
export function AgentSelect({
  agents,
  selected,
  onSelect,
}: Omit<AgentListProps, 'colorOf' | 'first'>) {
  return (
    <select
      aria-label="Agent"
      value={agents.findIndex(({ id }) => id === selected)}
      onChange={(event) => onSelect(agents[Number(event.currentTarget.value)]?.id)}
    >
      <option value={-1}>No agent</option>
      {agents.map((agent, index) => (
        <option key={agent.id} value={index}>
          {nameOf(agent)}
        </option>
      ))}
    </select>
  );
}
