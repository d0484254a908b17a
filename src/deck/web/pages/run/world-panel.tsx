import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { useNoteInAddress } from '../../address.js';
import { mayPass } from '../../api.js';
import { stateColor } from '../../components/labels.js';
import { ErrorNotice } from '../../components/notices.js';
import { AgentList, AgentSelect } from './agent-list.js';
import { Caption } from './caption.js';
import { BehindNotice, FillingNotice } from './filling.js';
import { type CameraMode, type Focus, toQuery } from './focus.js';
import { teamColors } from './paint.js';
import { Picture } from './picture.js';
import { PlaybackControls, useKeys } from './playback-controls.js';
import { type Scene, sceneAt } from './scene.js';
import type { ScrubberProps } from './scrubber.js';
import { StateView, useStateAt } from './tree.js';
import type { OpenRun } from './use-open-run.js';
import { World } from './world.js';

interface WorldPanelProps extends Omit<ScrubberProps, 'chosen'> {
  /** Titles are given only where two runs are side by side. */
  titles?: ComponentChildren[];
  focus: Focus;
  onFocus(focus: Focus): void;
}

const MODES: [CameraMode, string][] = [
  ['whole', 'Whole map'],
  ['follow', 'Follow'],
  ['free', 'Free'],
];

/** A run with no world to draw shows its state instead. */
export const drawsWorld = ({ viewed }: OpenRun) => viewed.hasAgents || viewed.hasTerrain;

export function WorldPanel(props: WorldPanelProps) {
  const { openRuns, titles, playback, onChoose } = props;
  const [layers, setLayers] = useState({ trails: true, heat: false });
  const teams = openRuns.flatMap(({ buffer }) => buffer.outline.teams);
  const colorOf = useMemo(() => teamColors(teams), [JSON.stringify(teams)]);
  const isFilling = openRuns.some(({ overview }) => !overview);
  const isBehind = openRuns.some(({ buffer }) => buffer.isBehind(playback.tick));
  const markers = useMemo(() => props.markers.toSorted((a, b) => a.tick - b.tick), [props.markers]);
  const scenes = openRuns.map(({ buffer }) => sceneAt(buffer, playback.tick));
  const [wantsMap, setWantsMap] = useState(false);
  const hasMap = openRuns.every(drawsWorld);
  const isPage = openRuns.every(({ viewed }) => viewed.hasPictures);
  const drawn = hasMap && (wantsMap || !isPage);
  for (const { buffer } of openRuns) buffer.isDrawn = drawn;
  const [first, second] = drawn || isPage ? [] : openRuns;
  const states = [
    useStateAt(first?.buffer, playback),
    useStateAt(second?.buffer, playback),
  ] as const;
  const agents = scenes[0]?.agents ?? [];
  const { agentName, selected, mark } = props.focus;
  const agent = agents.find(({ id, name }) =>
    selected === undefined ? name !== undefined && name === agentName : `${id}` === `${selected}`,
  );
  const focus = { ...props.focus, selected: agent?.id ?? selected };
  const tick = Math.floor(playback.tick);
  useNoteInAddress({ tick, ...toQuery(focus) });
  const chosen = markers.find(({ key }) => key === mark?.key);
  const finding = isBehind ? undefined : chosen?.finding;
  const findings = markers.flatMap(
    (marker) => (!isBehind && marker.tick === tick && marker.finding) || [],
  );
  const onFocus = (change: Partial<Focus>) =>
    props.onFocus({ ...focus, agentName: undefined, ...change });
  const setMode = (mode: CameraMode) =>
    onFocus({
      mode,
      selected: focus.selected ?? (mode === 'follow' ? agents[0]?.id : undefined),
      view: undefined,
      ...(mode === 'whole' && finding && { mark: undefined }),
    });
  const flip = (layer: keyof typeof layers) => setLayers({ ...layers, [layer]: !layers[layer] });
  useKeys({
    f: () => setMode(focus.mode === 'follow' ? 'whole' : 'follow'),
    t: () => flip('trails'),
    h: () => flip('heat'),
  });

  const status = ({ frame }: Scene) =>
    !isBehind &&
    frame?.state && (
      <span class="status">
        <i style={{ background: stateColor(frame.state) }} /> {frame.state}
      </span>
    );
  const layerButton = (layer: keyof typeof layers, text: string, title: string) => (
    <button
      type="button"
      title={title}
      disabled={layer === 'heat' && isFilling}
      aria-pressed={layers[layer]}
      onClick={() => flip(layer)}
    >
      {text}
    </button>
  );
  const agentList = {
    agents,
    selected: focus.selected,
    onSelect: (selected: Focus['selected']) => onFocus({ selected }),
  };
  const hasAgents = drawn && openRuns.some(({ viewed }) => viewed.hasAgents);
  return (
    <>
      <section class="card world-panel">
        <header>
          <div class="row">
            {isPage && hasMap && (
              <fieldset class="switch" aria-label="View">
                {[false, true].map((map) => (
                  <button
                    key={map}
                    type="button"
                    aria-pressed={drawn === map}
                    onClick={() => setWantsMap(map)}
                  >
                    {map ? 'Map' : 'Picture'}
                  </button>
                ))}
              </fieldset>
            )}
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
                {layerButton('trails', 'Trails', 'Where agents have just been (t)')}
                {layerButton(
                  'heat',
                  'Heat map',
                  'Where agents spent the whole run: red is longest (h)',
                )}
                {titles && <AgentSelect {...agentList} />}
              </>
            )}
            {!drawn && !isPage && (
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
          {openRuns.map((openRun, side) => {
            const scene = scenes[side] as Scene;
            const { buffer, overview } = openRun;
            const problem = buffer.problem ?? overview?.problem;
            const diverged = overview?.diverged ?? buffer.diverged;
            return (
              <div class="world" key={side} data-tick={scene.frame?.tick} aria-busy={!overview}>
                {titles && (
                  <div class="row title">
                    {titles[side]}
                    {playback.tick > buffer.lastTick ? (
                      <span class="status">ended</span>
                    ) : (
                      status(scene)
                    )}
                  </div>
                )}
                <FillingNotice buffer={buffer} />
                {diverged && <ErrorNotice message={diverged.message} />}
                {buffer.error && (
                  <ErrorNotice
                    message={buffer.error.message}
                    onRetry={mayPass(buffer.error) ? () => buffer.retry() : undefined}
                  />
                )}
                {problem && <ErrorNotice message={`Some of this cannot be drawn. ${problem}`} />}
                {drawn ? (
                  <World
                    {...{ openRun, scene, layers, colorOf, focus, finding, findings, onFocus }}
                  />
                ) : isPage ? (
                  <Picture key={buffer.id} {...{ buffer, playback }} />
                ) : (
                  <StateView
                    seen={states[side as 0 | 1]}
                    beside={states[1 - side]?.now}
                    depth={3}
                  />
                )}
                {drawn && scene.frame && !buffer.error && buffer.isBehind(playback.tick) && (
                  <BehindNotice wanted={Math.min(tick, buffer.lastTick)} shown={scene.frame.tick} />
                )}
                {drawn && !titles && !isBehind && <Caption {...{ playback, markers, chosen }} />}
              </div>
            );
          })}
          {!titles && hasAgents && (
            <AgentList {...agentList} colorOf={colorOf} first={finding?.agents} />
          )}
        </div>
      </section>
      <PlaybackControls {...{ openRuns, playback, markers, chosen, onChoose }} />
    </>
  );
}
