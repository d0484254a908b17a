import type { Dungeon } from './format.js';

/** Reading bays, then a maze of shelves that cuts every line of sight. */
export const abbeyLibrary: Dungeon = {
  title: 'Greyvesper Abbey',
  wing: 'Library',
  mapId: 189,
  level: 34,
  difficulty: 122,
  creatures: {
    brute: 'Lay Brother',
    swarm: 'Silverfish',
    archer: 'Quill Thrower',
    caster: 'Scribe',
    mender: 'Infirmarer',
  },
  map: `
    ##########################################################################
    ########....#....#....#....#....#..#####.............#########.......#####
    ########....#....#....#....#....#..#####.............######.............##
    #X@........................................##..d.........................#
    #..............a.............b....................................A......#
    ########...........................#####........##...#####...............#
    ########....#....#....#....#..c.#..#####.............######.............##
    ########....#....#....#....#....#..#####.............#########.......#####
    ################################################################..########
    ###################.......######################################11########
    #L........######.............#######....#.......#.......#................#
    #.........#####...............######.f..#.......#.p.....#................#
    #....g...............B..................#...#...#...#...#.e.#............#
    #.......................................#...#...#...#...#...#............#
    #.........######.............#######......q.#.......#.......#............#
    #.........#########.......##########........#.......#.......#............#
    ###..#####################################################################
    ###22#######################################################.........#####
    #..................................................#######.............###
    #........##....##....##....##....##....##....##....#####.................#
    #.........................................i......................C.......#
    #.................h......................................................#
    #........##....##....##....##....##....##....##....#######.............###
    #..................................................#########.........#####
    ##########################################################################
  `,
  legend: {
    X: { kind: 'teleport', name: 'the cloister door', radius: 1 },
    a: { kind: 'pack', name: 'Porters', mobs: ['brute', 'brute', 'archer'] },
    b: {
      kind: 'pack',
      name: 'Copyists',
      mobs: ['brute', 'caster', 'caster', 'caster', 'archer'],
      linkedTo: 'c',
    },
    c: { kind: 'pack', name: 'Ink Grinders', mobs: ['brute', 'brute', 'caster', 'swarm'] },
    d: { kind: 'pack', name: 'Illuminators', mobs: ['brute', 'caster', 'caster', 'mender'] },
    A: {
      kind: 'boss',
      name: 'Archivist Pell',
      drops: 'the Stacks Key',
      mechanics: [
        { kind: 'ground', name: 'Spilt Ink', everyS: 13 },
        { kind: 'adds', everyS: 36, mobs: ['caster'] },
        { kind: 'cleave', name: 'Heavy Tome', everyS: 18 },
      ],
    },
    1: { kind: 'door', name: 'the Stacks Grille', opensWith: 'the Stacks Key' },
    e: { kind: 'pack', name: 'Shelvers', mobs: ['brute', 'brute', 'mender'] },
    p: { kind: 'pack', name: 'Proctors', mobs: ['brute', 'archer'], patrolsTo: 'q' },
    q: { kind: 'waypoint', name: 'the last shelf' },
    f: { kind: 'pack', name: 'Silverfish', mobs: ['swarm', 'swarm', 'swarm', 'swarm', 'swarm'] },
    B: {
      kind: 'boss',
      name: 'The Unbound Codex',
      mechanics: [
        { kind: 'nova', name: 'Paper Storm', everyS: 13 },
        { kind: 'adds', everyS: 25, mobs: ['swarm', 'swarm', 'swarm'] },
      ],
    },
    g: { kind: 'pack', name: 'Binders', mobs: ['brute', 'brute', 'caster', 'archer'] },
    L: { kind: 'lever', name: 'the False Volume' },
    2: { kind: 'door', name: 'the Hinged Bookcase', opensWith: 'the False Volume' },
    h: { kind: 'pack', name: 'Censors', mobs: ['brute', 'caster', 'archer', 'mender'] },
    i: {
      kind: 'pack',
      name: 'Keepers of the Index',
      mobs: ['brute', 'brute', 'caster', 'caster', 'mender'],
    },
    C: {
      kind: 'boss',
      name: 'Lector Veyne',
      mechanics: [
        { kind: 'cleave', name: 'Rebuke', everyS: 12 },
        { kind: 'ground', name: 'Burning Pages', everyS: 12 },
        { kind: 'nova', name: 'Silence', everyS: 25 },
        { kind: 'enrage', afterS: 100 },
      ],
    },
  },
  route: 'ABLC',
};
