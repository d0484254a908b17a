import type { Catalogue, MenuResult } from '../game/catalogue.js';
import { optionWords, wordValue } from '../views/format-value.js';
import { describeSchema } from '../views/schema-wording.js';
import { bold, type Commands, dim, indent, paragraphs, section, table } from './text.js';

export function formatCatalogue(catalogue: Catalogue, command: Commands): string {
  const { scenarios, menus, ticksPerSecond } = catalogue;
  const only = scenarios.length === 1 ? scenarios[0] : undefined;
  const pace = ticksPerSecond ? `${ticksPerSecond} ticks a second` : 'turn-based';
  return paragraphs(
    `${bold(catalogue.game)}, ${pace}`,
    section('Scenarios', scenarioTable(catalogue)),
    section('Options', optionTable(catalogue)),
    only && section('Milestones', only.milestones.join(', ')),
    only && section('Limits', optionWords({ ...only.limits })),
    section('Menus', table(menus.map(({ name, option, title }) => [name, `${option}=`, title]))),
    `Play one: ${command('start', scenarios[0]?.name as string)}`,
  );
}

function scenarioTable({ scenarios }: Catalogue): string {
  const infoNames = [...new Set(scenarios.flatMap(({ info }) => Object.keys(info)))];
  // An alias that a column already shows, such as a map's id, is not listed twice.
  const aliases = scenarios.map(({ aliases, info }) =>
    aliases.filter((alias) => !Object.values(info).map(String).includes(alias)).join(', '),
  );
  const columns: [string, (string | number)[]][] = [
    ['name', scenarios.map(({ name }) => name)],
    ['title', scenarios.map(({ title }) => title ?? '')],
    ...infoNames.map((name): [string, (string | number)[]] => [
      name,
      scenarios.map(({ info }) => info[name] ?? ''),
    ]),
    ['also', aliases],
  ];
  const used = columns.filter(([, cells]) => cells.some((cell) => cell !== ''));
  const rows = scenarios.map((_, row) => used.map(([, cells]) => cells[row] ?? ''));
  return table(rows, used.length > 1 ? used.map(([name]) => name) : []);
}

function optionTable({ options, scenarios }: Catalogue): string {
  const rows = Object.entries(options).map(([name, schema]) => {
    const defaults = new Set(
      scenarios.map(({ defaults }) => (name in defaults ? wordValue(defaults[name]) : '')),
    );
    const fallback = defaults.size > 1 ? dim('by scenario') : [...defaults][0];
    return [name, describeSchema(schema), fallback ?? '', String(schema.description ?? '')];
  });
  return table(rows, ['name', 'takes', 'default', '']);
}

export function formatMenu({ title, scenario, option, choices }: MenuResult): string {
  const rows = choices.map(({ value, label }) => [`${option}=${wordValue(value)}`, label]);
  return `${bold(title)} for ${scenario}\n${indent(rows.length > 0 ? table(rows) : 'Nothing to choose from.')}`;
}
