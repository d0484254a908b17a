// The world of one run, or of two side by side, with its controls.
import { useMemo, useState } from 'preact/hooks';
import type { Agent } from '../../../../game/contract.js';
import type { Finding } from '../../../../motion/finding.js';
import type { Overview } from '../../../../workers/film.js';
import { Empty, Loading, Problem } from '../../parts/states.js';
import type { Film } from './film.js';
import { teamColors } from './paint.js';
import { Roster } from './roster.js';
import { sceneAt } from './scene.js';
import { type CameraMode, Stage } from './stage.js';
import { type Moment, Transport, useKeys } from './transport.js';
import type { Player } from './use-player.js';

/** What the viewer has chosen to look at. */
export interface Focus {
  selected?: Agent['id'];
  finding?: Finding;
  mode: CameraMode;
}

interface TheatreProps {
  screens: { film: Film; overview: Overview | undefined; title?: preact.ComponentChildren }[];
  player: Player;
  moments: Moment[];
  timed: boolean;
  focus: Focus;
  onFocus(focus: Focus): void;
}

const MODES: [CameraMode, string][] = [
  ['whole', 'Whole map'],
  ['follow', 'Follow'],
  ['free', 'Free'],
];

export function Theatre({ screens, player, moments, timed, focus, onFocus }: TheatreProps) {
  const [layers, setLayers] = useState({ trails: true, heat: false });
  const colorOf = useMemo(teamColors, []);
  const scenes = screens.map(({ film }) => sceneAt(film, player.tick));
  const agents = scenes[0]?.agents ?? [];
  const setMode = (mode: CameraMode) =>
    onFocus({
      ...focus,
      mode,
      selected: focus.selected ?? (mode === 'follow' ? agents[0]?.id : undefined),
    });
  const onSelect = (selected: Agent['id'] | undefined) => onFocus({ ...focus, selected });
  const flip = (layer: keyof typeof layers) => setLayers({ ...layers, [layer]: !layers[layer] });
  useKeys({
    f: () => setMode(focus.mode === 'follow' ? 'whole' : 'follow'),
    t: () => flip('trails'),
    h: () => flip('heat'),
  });

  const worlds = screens.map(({ film, overview, title }, index) => {
    const scene = scenes[index] as (typeof scenes)[number];
    const { frame } = scene;
    const zones = [
      ...new Set([
        ...Object.keys(frame?.terrain ?? {}),
        ...scene.agents.map(({ zone }) => zone as string),
      ]),
    ];
    const { finding } = focus;
    return (
      <div class="world" key={film.id} data-tick={frame?.tick}>
        {title && (
          <div class="row">
            {title}
            <span class="muted">{frame?.state}</span>
          </div>
        )}
        {(film.error ?? film.problem) && (
          <Problem message={(film.error ?? film.problem) as string} />
        )}
        {!frame && !film.error && <Loading what="Replaying to this tick" />}
        {frame && zones.length === 0 && (
          <Empty title="This game draws no world">
            Add an <code>agents</code> hook, and a <code>terrain</code> hook for the map. Its state,
            metrics and events are below.
          </Empty>
        )}
        <div class={zones.length > 1 ? 'zones several' : 'zones'}>
          {zones.map((zone) => (
            <Stage
              key={zone}
              named={zones.length > 1}
              mode={focus.mode}
              onMode={setMode}
              onSelect={onSelect}
              picture={{
                zone,
                scene,
                colorOf,
                terrain: film.terrains[frame?.terrain[zone] ?? ''],
                heat: layers.heat ? overview?.heat[zone] : undefined,
                trails: layers.trails,
                selected: focus.selected,
                marked: finding?.zone === zone ? finding.tiles : [],
              }}
            />
          ))}
        </div>
      </div>
    );
  });
  const state = screens.length === 1 && scenes[0]?.frame?.state;
  return (
    <section class="card theatre">
      <header>
        <div class="row">
          <fieldset class="switch" aria-label="Camera">
            {MODES.map(([mode, name]) => (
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
          <button type="button" aria-pressed={layers.trails} onClick={() => flip('trails')}>
            Trails
          </button>
          <button type="button" aria-pressed={layers.heat} onClick={() => flip('heat')}>
            Heat map
          </button>
          {state && <span class="badge accent">{state}</span>}
        </div>
        <small class="muted keys">
          <kbd>space</kbd> play <kbd>←</kbd> <kbd>→</kbd> step <kbd>p</kbd> <kbd>n</kbd> marks{' '}
          <kbd>f</kbd> follow
        </small>
      </header>
      <div class={screens.length > 1 ? 'worlds pair' : 'worlds'}>
        {worlds}
        {screens.length === 1 && agents.length > 0 && (
          <Roster agents={agents} selected={focus.selected} colorOf={colorOf} onSelect={onSelect} />
        )}
      </div>
      <Transport player={player} moments={moments} timed={timed} />
    </section>
  );
}
