// The world of one run, or of two side by side, with its controls.

import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { stateColor } from '../../parts/names.js';
import { Problem } from '../../parts/states.js';
import { type Moment, SYMBOLS } from './moments.js';
import { teamColors } from './paint.js';
import { AgentChoice, Roster } from './roster.js';
import { type Scene, sceneAt } from './scene.js';
import type { CameraMode } from './stage.js';
import { Transport, useKeys } from './transport.js';
import { StateView, useStateAt } from './tree.js';
import type { Player } from './use-player.js';
import type { Screen } from './use-screen.js';
import { type Focus, World } from './world.js';

export type { Focus };

interface TheatreProps {
  screens: Screen[];
  /** One for each screen, where there are two. */
  titles?: ComponentChildren[];
  player: Player;
  moments: Moment[];
  focus: Focus;
  onFocus(focus: Focus): void;
  onChoose(moment: Moment): void;
}

const MODES: [CameraMode, string][] = [
  ['whole', 'Whole map'],
  ['follow', 'Follow'],
  ['free', 'Free'],
];
/** How long a milestone or a death stays written over the world, as it plays. */
const CAPTION_SECONDS = 2;

/** Otherwise its state takes the world's place. */
export const drawsWorld = ({ viewed }: Screen) => viewed.hasAgents || viewed.hasTerrain;

export function Theatre(props: TheatreProps) {
  const { screens, titles, player, onChoose } = props;
  const [layers, setLayers] = useState({ trails: true, heat: false });
  const colorOf = useMemo(
    () => teamColors(screens.flatMap(({ overview }) => overview.teams)),
    [screens],
  );
  const moments = useMemo(() => props.moments.toSorted((a, b) => a.tick - b.tick), [props.moments]);
  const scenes = screens.map(({ film }) => sceneAt(film, player.tick));
  const drawn = screens.every(drawsWorld);
  const [first, second] = drawn ? [] : screens;
  const states = [useStateAt(first?.film, player), useStateAt(second?.film, player)] as const;
  const agents = scenes[0]?.agents ?? [];
  const { agentName } = props.focus;
  const named = agentName === undefined ? undefined : agents.find(({ name }) => name === agentName);
  const focus = { ...props.focus, selected: props.focus.selected ?? named?.id };
  const onFocus = (change: Partial<Focus>) =>
    props.onFocus({ ...focus, agentName: undefined, ...change });
  const setMode = (mode: CameraMode) =>
    onFocus({
      mode,
      selected: focus.selected ?? (mode === 'follow' ? agents[0]?.id : undefined),
      ...(mode === 'whole' && { finding: undefined }),
    });
  const flip = (layer: keyof typeof layers) => setLayers({ ...layers, [layer]: !layers[layer] });
  useKeys({
    f: () => setMode(focus.mode === 'follow' ? 'whole' : 'follow'),
    t: () => flip('trails'),
    h: () => flip('heat'),
  });

  const lately = player.playing ? CAPTION_SECONDS * player.speed * (player.ticksPerSecond ?? 1) : 1;
  const caption = moments.findLast(
    ({ tick, finding }) => !finding && tick <= player.tick && player.tick < tick + lately,
  );
  const status = ({ frame }: Scene) =>
    frame?.state && (
      <span class="status">
        <i style={{ background: stateColor(frame.state) }} /> {frame.state}
      </span>
    );
  const roster = {
    agents,
    selected: focus.selected,
    onSelect: (selected: Focus['selected']) => onFocus({ selected }),
  };
  const hasAgents = screens.some(({ viewed }) => viewed.hasAgents);
  return (
    <>
      <section class="card theatre">
        <header>
          <div class="row">
            {drawn && (
              <fieldset class="switch" aria-label="Camera">
                {MODES.filter(([mode]) => hasAgents || mode !== 'follow').map(([mode, name]) => (
                  <button
                    key={mode}
                    type="button"
                    aria-pressed={focus.mode === mode}
                    onClick={() => setMode(mode)}
                  >
                    {name}
                  </button>
                ))}
              </fieldset>
            )}
            {hasAgents && (
              <>
                <button
                  type="button"
                  title="Where agents have just been (t)"
                  aria-pressed={layers.trails}
                  onClick={() => flip('trails')}
                >
                  Trails
                </button>
                <button
                  type="button"
                  title="Where agents spent the whole run: red is longest (h)"
                  aria-pressed={layers.heat}
                  onClick={() => flip('heat')}
                >
                  Heat map
                </button>
                {titles && <AgentChoice {...roster} />}
              </>
            )}
            {!drawn && (
              <span class="muted">
                With an <code>agents</code> or <code>terrain</code> hook, the world is drawn here.
              </span>
            )}
            {!titles && status(scenes[0] as Scene)}
          </div>
          <small class="muted keys">
            <kbd>space</kbd> play <kbd>←</kbd> <kbd>→</kbd> step <kbd>p</kbd> <kbd>n</kbd> marks
          </small>
        </header>
        <div class={titles ? 'worlds pair' : 'worlds'}>
          {screens.map((screen, side) => {
            const scene = scenes[side] as Scene;
            const { film, overview } = screen;
            const problem = film.problem ?? overview.problem;
            const diverged = overview.diverged ?? film.diverged;
            return (
              <div class="world" key={side} data-tick={scene.frame?.tick}>
                {titles && (
                  <div class="row title">
                    {titles[side]}
                    {player.tick > film.lastTick ? (
                      <span class="status">ended</span>
                    ) : (
                      status(scene)
                    )}
                  </div>
                )}
                {diverged && <Problem message={diverged.message} />}
                {film.error && <Problem message={film.error} onRetry={() => film.retry()} />}
                {problem && <Problem message={`Some of this cannot be drawn. ${problem}`} />}
                {drawn ? (
                  <World {...{ screen, scene, layers, colorOf, focus, onFocus }} />
                ) : (
                  <StateView
                    seen={states[side as 0 | 1]}
                    beside={states[1 - side]?.now}
                    depth={3}
                  />
                )}
                {caption && drawn && !titles && (
                  <p class="caption">
                    <i class={`mark ${caption.kind}`}>{SYMBOLS[caption.kind]}</i> {caption.label}
                  </p>
                )}
              </div>
            );
          })}
          {!titles && hasAgents && (
            <Roster {...roster} colorOf={colorOf} first={focus.finding?.agents} />
          )}
        </div>
      </section>
      <Transport screens={screens} player={player} moments={moments} onChoose={onChoose} />
    </>
  );
}
