import type { Dungeon } from './format.js';

/** A pillared nave with a cloister looping off it. The congregation comes in from behind. */
export const abbeyChapel: Dungeon = {
  title: 'Greyvesper Abbey',
  wing: 'Chapel',
  mapId: 189,
  level: 40,
  difficulty: 120,
  creatures: {
    brute: 'Warden Monk',
    swarm: 'Novice',
    archer: 'Almoner',
    caster: 'Cantor',
    mender: 'Confessor',
  },
  map: `
    ############################################################################
    ####.....#####....................####.............L.#######################
    ##.........###.b..................####...............#######################
    #...........##....~~~~~~~~~~~~...............d.......#######################
    #....A............~~~~~~~~~~~~.......................#######################
    #.................~~~~~~~~~~~~....####...............#######################
    ##.........###....~~~~~~~~~~~~....####...............#######################
    ####.....#####.................c..####...............#######################
    ##############....................#########....#############################
    ##############..###########################....################.......######
    ##############..###########################....##############...........####
    ######...............................................######....#.....#....##
    ######....#....#....#....#....#....#....#............######...............##
    ######...........................i...................#####.................#
    #X@........................q............p..............2.T............C....#
    #.............a...................................e....2...................#
    ######...............................................######...............##
    ######....#....#....#....#....#....#....#............######....#.....#....##
    ######...............................................########...........####
    ###########################################....################.......######
    ###########################################1111#############################
    ####.......################################....#############################
    ##...........#####.....~~~~.....######...............#######################
    #.............####..............######...............#######################
    #.....B.................h............................#######################
    #............................................f...g...#######################
    ##...........#####..............######...............#######################
    ####.......#######.....~~~~.....######...............#######################
    ############################################################################
  `,
  legend: {
    X: { kind: 'teleport', name: 'the west porch', radius: 1 },
    a: { kind: 'pack', name: 'Ushers', mobs: ['brute', 'brute', 'archer'] },
    b: { kind: 'pack', name: 'Cloister Walkers', mobs: ['brute', 'caster', 'mender'] },
    A: {
      kind: 'boss',
      name: 'Bellringer Osk',
      mechanics: [
        { kind: 'nova', name: 'Great Toll', everyS: 14 },
        { kind: 'cleave', name: 'Clapper', everyS: 11 },
      ],
    },
    c: { kind: 'pack', name: 'Gardeners', mobs: ['brute', 'swarm', 'swarm', 'archer'] },
    d: { kind: 'pack', name: 'Choristers', mobs: ['caster', 'caster', 'caster', 'mender'] },
    L: { kind: 'lever', name: 'the Bell Rope' },
    p: { kind: 'pack', name: 'Procession', mobs: ['brute', 'archer', 'caster'], patrolsTo: 'q' },
    q: { kind: 'waypoint', name: 'the middle of the nave' },
    e: { kind: 'pack', name: 'Rood Guard', mobs: ['brute', 'brute'] },
    1: { kind: 'door', name: 'the Vestry Screen', opensWith: 'the Bell Rope' },
    f: {
      kind: 'pack',
      name: 'Sacristans',
      mobs: ['brute', 'brute', 'caster', 'caster', 'caster', 'caster', 'mender'],
      linkedTo: 'g',
    },
    g: { kind: 'pack', name: 'Altar Servers', mobs: ['swarm', 'swarm', 'swarm'] },
    h: { kind: 'pack', name: 'Penitents', mobs: ['brute', 'brute', 'brute', 'archer'] },
    B: {
      kind: 'boss',
      name: 'Mother Ansel',
      guards: ['swarm'],
      drops: 'the Chancel Key',
      mechanics: [
        { kind: 'ground', name: 'Scalding Font', everyS: 14 },
        { kind: 'adds', everyS: 45, mobs: ['mender'] },
        { kind: 'nova', name: 'Litany', everyS: 40 },
      ],
    },
    2: { kind: 'door', name: 'the Chancel Gate', opensWith: 'the Chancel Key' },
    T: { kind: 'trigger', name: 'the Last Vespers', radius: 1 },
    i: {
      kind: 'pack',
      name: 'Late Congregation',
      mobs: ['brute', 'brute', 'swarm', 'caster'],
      hiddenUntil: 'the Last Vespers',
    },
    C: {
      kind: 'boss',
      name: 'Abbot Corvane',
      mechanics: [
        { kind: 'cleave', name: 'Crozier', everyS: 11 },
        { kind: 'ground', name: 'Judgement', everyS: 14 },
        { kind: 'adds', everyS: 30, mobs: ['swarm', 'swarm'] },
        { kind: 'enrage', afterS: 100 },
      ],
    },
  },
  route: 'ALBTC',
};
