import type { Dungeon } from './format.js';

export const crypt: Dungeon = {
  title: 'Hollowmere Crypt',
  mapId: 33,
  level: 20,
  difficulty: 120,
  creatures: {
    brute: 'Barrow Shambler',
    swarm: 'Crypt Rat',
    archer: 'Bone Archer',
    caster: 'Grave Chanter',
    mender: 'Embalmer',
  },
  map: `
    ########################################################################
    #....######.........######..............######.........######..........#
    #X@..............a................#..b...........p.......q..#..........#
    #....######.........######..............######.........##.........A....#
    ###########.........######..#.......c...######.....d...######..........#
    ##########################..............######.........######..........#
    ################################################################11######
    ################################################################..######
    #.............######...........######~~~~~~~~~~~~~######..............##
    #..L....h.....######....g......######~~~~~~~~~~~~~######...e..........##
    #..............R........................f..........r..................##
    #..............R.......s.............~~~~~~~~~~~~~######..............##
    ######..############...........######~~~~~~~~~~~~~######################
    ######22################################################################
    ##..........######..............######...........######................#
    ##..........######..............######..j.....k..######................#
    ##....i.......................B............T........3..............C...#
    ##..........######..............######...........######................#
    ##..........######..............######...........######................#
    ########################################################################
  `,
  legend: {
    X: { kind: 'teleport', name: 'the crypt stair', radius: 1 },
    a: { kind: 'pack', name: 'Gate Shamblers', mobs: ['brute', 'brute'] },
    b: { kind: 'pack', name: 'Pallbearers', mobs: ['brute', 'archer'], linkedTo: 'c' },
    c: { kind: 'pack', name: 'Mourners', mobs: ['caster', 'swarm', 'swarm'] },
    p: { kind: 'pack', name: 'Night Watch', mobs: ['brute', 'archer'], patrolsTo: 'q' },
    q: { kind: 'waypoint', name: "the Sexton's door" },
    d: { kind: 'pack', name: 'Embalmers', mobs: ['brute', 'mender', 'caster'] },
    A: {
      kind: 'boss',
      name: 'Sexton Morrow',
      drops: 'the Sexton Key',
      mechanics: [
        { kind: 'cleave', name: 'Spade Sweep', everyS: 11 },
        { kind: 'adds', everyS: 28, mobs: ['swarm', 'swarm', 'swarm'] },
      ],
    },
    1: { kind: 'door', name: 'the Ossuary Door', opensWith: 'the Sexton Key' },
    e: { kind: 'pack', name: 'Ossuary Guard', mobs: ['brute', 'brute', 'caster', 'archer'] },
    f: { kind: 'pack', name: 'Bridge Watch', mobs: ['brute', 'archer'], patrolsTo: 'r' },
    r: { kind: 'waypoint', name: 'the end of the bridge' },
    g: {
      kind: 'pack',
      name: 'Choir of Dust',
      mobs: ['brute', 'brute', 'caster', 'caster', 'caster', 'caster', 'mender'],
      linkedTo: 's',
    },
    s: { kind: 'pack', name: 'Rat Nest', mobs: ['swarm', 'swarm', 'swarm'] },
    R: { kind: 'rockfall', name: 'the fallen vault' },
    h: { kind: 'pack', name: 'Winch Keepers', mobs: ['brute', 'brute', 'mender'] },
    L: { kind: 'lever', name: 'the Rusted Winch' },
    2: { kind: 'door', name: 'the Portcullis', opensWith: 'the Rusted Winch' },
    i: { kind: 'pack', name: 'Handmaidens', mobs: ['brute', 'caster', 'archer', 'mender'] },
    B: {
      kind: 'boss',
      name: 'The Drowned Bride',
      mechanics: [
        { kind: 'ground', name: 'Black Water', everyS: 9 },
        { kind: 'nova', name: 'Keening', everyS: 22 },
      ],
    },
    T: { kind: 'trigger', name: 'the Waking Bell', radius: 1 },
    j: {
      kind: 'pack',
      name: 'Risen Kin',
      mobs: ['brute', 'swarm'],
      hiddenUntil: 'the Waking Bell',
    },
    k: {
      kind: 'pack',
      name: 'Risen Retainers',
      mobs: ['archer', 'swarm'],
      hiddenUntil: 'the Waking Bell',
    },
    3: { kind: 'door', name: 'the Tomb Seal', opensWith: 'the Waking Bell' },
    C: {
      kind: 'boss',
      name: 'Lord Ashgrave',
      mechanics: [
        { kind: 'cleave', name: 'Reaping Arc', everyS: 13 },
        { kind: 'ground', name: 'Grave Soil', everyS: 15 },
        { kind: 'adds', everyS: 35, mobs: ['archer'] },
        { kind: 'enrage', afterS: 90 },
      ],
    },
  },
  route: 'ALBTC',
};
