import type { Dungeon } from './format.js';

/** Quenching channels and narrow bridges. Nothing marks the Regent until he has been cooled. */
export const foundry: Dungeon = {
  title: 'Emberlock Foundry',
  mapId: 230,
  level: 52,
  difficulty: 118,
  creatures: {
    brute: 'Anvil Golem',
    swarm: 'Cinder Imp',
    archer: 'Rivet Gunner',
    caster: 'Flamecaller',
    mender: 'Patcher',
  },
  map: `
    ############################################################################
    ######.......~~..........~~..........~~......#######.......................#
    ######.......~~......................~~......#######.......................#
    ######.......~~......................~~...c..#######......##...............#
    #X@..........~~..........~~....b.....~~...................##.........A.....#
    #............~~...a......~~..........~~................d..##...............#
    ######...................~~..................#######......##...............#
    ######...................~~..................#######.......................#
    ######.......~~..........~~..........~~......#######.......................#
    ######################################################################..####
    ######################################################################11####
    #L..................#########.........##########.......q..........p........#
    #....##...##...##...#######.............########...........................#
    #........................................................~~~~~~~~~.........#
    #...........f...................B......................~~~~~~~~~~~~~.......#
    #.......g...........#####.................######...e.....~~~~~~~~~.........#
    #....##...##...##...#######.............########...........................#
    #...................#########.........##########...........................#
    ##..########################################################################
    ##22########################################################################
    #......~~~~~~~~~~~~~~~~....#####.......#######################.........#####
    #......~~~~~~~~~~~~~~~~....###...........#####.....#########.............###
    #.......................................................................~~~#
    #...............h...................C............T.................D....~~~#
    #..........................##.............###.......######..............~~~#
    #......~~~~~~~~~~~~~~~~....###...........#####.....#########.............###
    #......~~~~~~~~~~~~~~~~....#####.......#######################.........#####
    ############################################################################
  `,
  legend: {
    X: { kind: 'teleport', name: 'the slag chute', radius: 1 },
    a: { kind: 'pack', name: 'Slag Rakers', mobs: ['brute', 'brute', 'archer'] },
    b: { kind: 'pack', name: 'Ladle Crew', mobs: ['brute', 'caster', 'mender'] },
    c: { kind: 'pack', name: 'Stokers', mobs: ['brute', 'brute', 'swarm', 'swarm'] },
    d: { kind: 'pack', name: 'Gate Smiths', mobs: ['brute', 'caster', 'archer'] },
    A: {
      kind: 'boss',
      name: 'Overseer Brakka',
      drops: 'the Furnace Key',
      mechanics: [
        { kind: 'cleave', name: 'Sledge', everyS: 10 },
        { kind: 'adds', everyS: 26, mobs: ['archer'] },
      ],
    },
    1: { kind: 'door', name: 'the Furnace Hatch', opensWith: 'the Furnace Key' },
    p: { kind: 'pack', name: 'Vat Patrol', mobs: ['brute', 'archer'], patrolsTo: 'q' },
    q: { kind: 'waypoint', name: 'the lip of the vat' },
    e: { kind: 'pack', name: 'Smelters', mobs: ['brute', 'caster', 'caster'] },
    B: {
      kind: 'boss',
      name: 'Cinderjaw',
      mechanics: [
        { kind: 'ground', name: 'Molten Slag', everyS: 9 },
        { kind: 'nova', name: 'Furnace Breath', everyS: 24 },
      ],
    },
    f: {
      kind: 'pack',
      name: 'Mould Setters',
      mobs: ['brute', 'brute', 'archer', 'caster', 'caster', 'caster', 'mender'],
      linkedTo: 'g',
    },
    g: { kind: 'pack', name: 'Spark Swarm', mobs: ['swarm', 'swarm', 'swarm'] },
    L: { kind: 'lever', name: 'the Sluice Wheel' },
    2: { kind: 'door', name: 'the Sluice Gate', opensWith: 'the Sluice Wheel' },
    h: { kind: 'pack', name: 'Causeway Guard', mobs: ['brute', 'brute', 'caster', 'mender'] },
    C: {
      kind: 'boss',
      name: 'Mistress Tongs',
      mechanics: [
        { kind: 'cleave', name: 'Red Iron', everyS: 13 },
        { kind: 'adds', everyS: 22, mobs: ['swarm', 'swarm', 'swarm'] },
        { kind: 'nova', name: 'Sparks', everyS: 32 },
      ],
    },
    T: { kind: 'trigger', name: 'the Quenching', radius: 1 },
    D: {
      kind: 'boss',
      name: 'The Iron Regent',
      wardedUntil: 'the Quenching',
      mechanics: [
        { kind: 'cleave', name: 'Drop Hammer', everyS: 12 },
        { kind: 'ground', name: 'Steam Vent', everyS: 13 },
        { kind: 'nova', name: 'Tremor', everyS: 19 },
        { kind: 'enrage', afterS: 105 },
      ],
    },
  },
  route: 'ABLCTD',
};
