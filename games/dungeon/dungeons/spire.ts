import type { Dungeon } from './format.js';

/** Six round floors, laid side by side. */
export const spire: Dungeon = {
  title: 'Starfall Spire',
  mapId: 553,
  level: 70,
  difficulty: 116,
  heroic: { level: 70, difficulty: 127, ilvl: 133 },
  creatures: {
    brute: 'Brass Warden',
    swarm: 'Star Mote',
    archer: 'Sky Lancer',
    caster: 'Stormweaver',
    mender: 'Clockmender',
  },
  map: `
    ###########################################################################
    ###########################################################################
    ###########.......#################.......################.......##########
    ########.......a.....###########..q.......p..##########.............#######
    #######...............#########...............########...#.......#...######
    ######......#####......#######.................######.................#####
    #X@........#######.................~~~~~~~........1....................####
    #..........#######....c...........~~~~~~~~~..e....1............A.......####
    #####......#######......#####......~~~~~~~......####...................####
    ######......#####......#######.................######.................#####
    #######...............#########...............########...#.......#...######
    ########........b....###########......d......##########.............#######
    ###########.......#################...L...################.......##########
    #############################################################..############
    #############################################################22############
    #############################################################..############
    #########.........#################.......################.......##########
    ######.......#.......###########.............##########.............#######
    #####...#.........#...#########...#.......#...########...f...........######
    ####...................#######.................######......#####......#####
    ###.....................#####...................####......#######......####
    ###.......C..............3..T...i....B....................#######......####
    ###......................3...........................h....#######.g....####
    ####...................#######.................######......#####......#####
    #####...#.........#...#########...#.......#...########...............######
    ######.......#.......###########.............##########.............#######
    #########.........#################.......################.......##########
    ###########################################################################
    ###########################################################################
  `,
  legend: {
    X: { kind: 'teleport', name: 'the foot of the stair', radius: 1 },
    a: { kind: 'pack', name: 'Door Wardens', mobs: ['brute', 'brute', 'archer'] },
    b: { kind: 'pack', name: 'Apprentices', mobs: ['caster', 'caster', 'swarm'] },
    c: { kind: 'pack', name: 'Stair Guard', mobs: ['brute', 'brute', 'mender'] },
    p: { kind: 'pack', name: 'Orrery Tenders', mobs: ['brute', 'caster'], patrolsTo: 'q' },
    q: { kind: 'waypoint', name: 'the north arc' },
    d: { kind: 'pack', name: 'Lens Grinders', mobs: ['brute', 'caster', 'archer', 'mender'] },
    L: { kind: 'lever', name: 'the Orrery Crank' },
    e: { kind: 'pack', name: 'Star Motes', mobs: ['swarm', 'swarm', 'swarm', 'swarm'] },
    1: { kind: 'door', name: 'the Meridian Door', opensWith: 'the Orrery Crank' },
    A: {
      kind: 'boss',
      name: 'Astrologer Quill',
      drops: 'the Zenith Key',
      mechanics: [
        { kind: 'ground', name: 'Falling Star', everyS: 9 },
        { kind: 'nova', name: 'Eclipse', everyS: 20 },
      ],
    },
    2: { kind: 'door', name: 'the Zenith Door', opensWith: 'the Zenith Key' },
    f: {
      kind: 'pack',
      name: 'Storm Scholars',
      mobs: ['brute', 'brute', 'caster', 'caster'],
      linkedTo: 'g',
    },
    g: { kind: 'pack', name: 'Kite Flyers', mobs: ['swarm', 'swarm'] },
    h: { kind: 'pack', name: 'Upper Guard', mobs: ['brute', 'brute', 'archer', 'mender'] },
    B: {
      kind: 'boss',
      name: 'The Brass Sentinel',
      mechanics: [
        { kind: 'cleave', name: 'Pendulum', everyS: 9 },
        { kind: 'adds', everyS: 32, mobs: ['brute'] },
      ],
    },
    T: { kind: 'trigger', name: 'the Conjunction', radius: 1 },
    i: {
      kind: 'pack',
      name: 'Shades of the Hour',
      mobs: ['brute', 'brute', 'caster', 'swarm'],
      hiddenUntil: 'the Conjunction',
    },
    3: { kind: 'door', name: 'the Sky Door', opensWith: 'the Conjunction' },
    C: {
      kind: 'boss',
      name: 'Archon Ilvareth',
      mechanics: [
        { kind: 'cleave', name: 'Comet Tail', everyS: 13 },
        { kind: 'ground', name: 'Rift', everyS: 13 },
        { kind: 'nova', name: 'Thunderhead', everyS: 26 },
        { kind: 'adds', everyS: 35, mobs: ['swarm', 'swarm'] },
        { kind: 'enrage', afterS: 105 },
      ],
    },
  },
  route: 'LABTC',
};
