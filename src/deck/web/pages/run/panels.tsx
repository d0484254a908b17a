import { useMemo, useState } from 'preact/hooks';
import { isForeign } from '../../../../formats/imported.js';
import type { RunRecord } from '../../../../formats/run-record.js';
import { isObject, type Json } from '../../../../state/json.js';
import { duration, shorten } from '../../../../views/format-value.js';
import { Feed } from './feed.js';
import type { FrameBuffer } from './frame-buffer.js';
import { asShown, recordedEvents } from './markers.js';
import { StateView, Tree, useStateAt } from './tree.js';
import type { OpenRun } from './use-open-run.js';
import type { Playback } from './use-playback.js';

interface PanelsProps {
  run: RunRecord | undefined;
  /** Without an open run, the panels show only the record. */
  openRun: OpenRun | undefined;
  playback: Playback;
  /** It is false where the world panel shows the state, or where there is none to show. */
  withState: boolean;
}

const FILLING = 'These are listed once the run has filled in.';

function inline(data: Json | undefined): string {
  const spell = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  const parts =
    isObject(data) && Object.entries(data).map(([key, item]) => `${key}: ${spell(item)}`);
  return shorten(parts ? parts.join(' · ') : (spell(data) ?? ''), 400);
}

export function Panels({ run, openRun, playback, withState }: PanelsProps) {
  const [chosen, setTab] = useState<string>();
  const overview = openRun?.overview;
  const source = overview ?? run;
  const events = useMemo(
    () =>
      asShown(overview?.events ?? (run ? recordedEvents(run) : []), source?.ticks ?? 0, run).map(
        (event) => ({
          tick: event.tick,
          kind: event.type,
          text: inline(event.data),
        }),
      ),
    [source],
  );
  const inputs = useMemo(
    () =>
      (overview?.inputs ?? []).map(({ tick, input }) => ({ tick, kind: '', text: inline(input) })),
    [overview],
  );
  // A replay has neither the bot's lines nor those of a call that failed. The record has both.
  const log = useMemo(() => {
    const kept = run?.log ?? [];
    const replayed = overview?.log ?? [];
    const from = kept[0]?.tick ?? Infinity;
    const atFrom = (lines: typeof kept) => lines.filter(({ tick }) => tick === from);
    const [ours, theirs] = [atFrom(replayed), atFrom(kept)];
    return [
      ...replayed.filter(({ tick }) => tick < from),
      ...(ours.length > theirs.length ? ours : theirs),
      ...kept.slice(theirs.length),
    ].map(({ tick, level, text }) => ({ tick, kind: level, text }));
  }, [overview, run]);
  const tab = chosen ?? (events.length === 0 && inputs.length > 0 ? 'Inputs' : 'Events');
  const follow = {
    tick: openRun ? playback.tick : Infinity,
    onChoose: openRun && playback.goTo,
  };
  const panels = {
    Events: () => (
      <Feed
        key="events"
        name="Events"
        lines={events}
        dropped={source?.dropped.events ?? 0}
        empty={
          openRun && !source
            ? FILLING
            : 'No events. A game sends them with `emit(type, data)` in its `tick` hook.'
        }
        {...follow}
      />
    ),
    ...(withState &&
      openRun && { State: () => <StatePanel buffer={openRun.buffer} playback={playback} /> }),
    ...(overview && {
      Inputs: () => (
        <Feed
          key="inputs"
          name="Inputs"
          lines={inputs}
          dropped={overview.dropped.inputs}
          empty="No inputs were given."
          {...follow}
        />
      ),
    }),
    Log: () => (
      <Feed
        key="log"
        name="The game's log"
        lines={log}
        dropped={overview?.dropped.log ?? 0}
        empty={
          openRun && !overview
            ? FILLING
            : 'No lines. What a game writes to `console` shows here, with its tick.'
        }
        {...follow}
      />
    ),
    ...(run && { Record: () => <RecordPanel run={run} /> }),
  };
  return (
    <section class="card panels">
      <header>
        <fieldset class="switch" aria-label="Panel">
          {Object.keys(panels).map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === tab}
              onClick={() => setTab(name)}
            >
              {name}
            </button>
          ))}
        </fieldset>
      </header>
      {panels[tab as keyof typeof panels]?.()}
    </section>
  );
}

function StatePanel({ buffer, playback }: { buffer: FrameBuffer; playback: Playback }) {
  return <StateView seen={useStateAt(buffer, playback)} />;
}

function RecordPanel({ run }: { run: RunRecord }) {
  return useMemo(() => {
    const { options, limits, diagnostics, milestones, pauses, timeline, original } = run;
    const { build, node, stateHash, startedAt } = run;
    const origin = isForeign(run)
      ? { importedFrom: run.imported.from }
      : { build, node, stateHash };
    const facts = { startedAt, took: duration(run.durationMs), ...origin, options, limits };
    const record = {
      ...facts,
      diagnostics,
      milestones,
      pauses,
      timeline,
      ...(original && { original }),
    };
    return (
      <div class="scroll-area">
        <Tree value={record as unknown as Json} />
      </div>
    );
  }, [run]);
}
