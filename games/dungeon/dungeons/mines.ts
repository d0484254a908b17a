import type { Dungeon } from './format.js';

/** Winding caves. The gallery has a way round when it falls, and the adit must be dug out. */
export const mines: Dungeon = {
  title: 'Tallowdeep Mines',
  mapId: 36,
  level: 15,
  difficulty: 121,
  creatures: {
    brute: 'Pit Bruiser',
    swarm: 'Tunnel Cur',
    archer: 'Slinger',
    caster: 'Powder Monkey',
    mender: 'Camp Sawbones',
  },
  map: `
    ############################################################################
    #############################......################.....###########......###
    #X@.......###......#########.......#########............########..........##
    #....................######...b.....#####.R..........d...#####............##
    #########......a........##................R..###............#........A....##
    #########.................................#########.......................##
    ###############.....###..............##############...#####...............##
    ################################....##############...##############......###
    ##################################....#########......#################..####
    ###################################.........c......###################111###
    #######......########################...........#######################...##
    ####..........#########.....##############################......#######...##
    ##............#######.......##########.~~~~~~~.##########............#...###
    #......B......#####.....g....########.~~~~~~~~~..#########.....e........####
    ##................................##...~~~~~~~......######..............####
    ####..................##.............................###...............#####
    #####........####################....q............p..........f.....#########
    ####...#############################...............#.....##......###########
    ####..###############################........###############################
    ###...#######################################################.......########
    ###...######################..#############################.............####
    ####..#####################.....###########################...............##
    ####...####......###.S...#........#########.....###########................#
    #####................S..............#######........########.......C........#
    ######.......h.......###.......i.....###.......T......................~~~..#
    #######............######............................................~~~~~##
    #############.....#######................##.....############..........~~####
    ##########################.....##############################........#######
    ############################################################################
  `,
  legend: {
    X: { kind: 'teleport', name: 'the cage lift', radius: 1 },
    a: { kind: 'pack', name: 'Spoil Pickers', mobs: ['brute', 'swarm', 'swarm'] },
    b: { kind: 'pack', name: 'Day Shift', mobs: ['brute', 'brute', 'archer'] },
    R: { kind: 'rockfall', name: 'the slumped gallery' },
    c: { kind: 'pack', name: 'Tunnel Vermin', mobs: ['swarm', 'swarm', 'swarm', 'swarm'] },
    d: { kind: 'pack', name: 'Powder Crew', mobs: ['brute', 'caster', 'caster'] },
    A: {
      kind: 'boss',
      name: 'Foreman Grubb',
      drops: 'the Tally Key',
      mechanics: [
        { kind: 'cleave', name: 'Pick Swing', everyS: 9 },
        { kind: 'adds', everyS: 30, mobs: ['brute'] },
      ],
    },
    1: { kind: 'door', name: 'the Tally Gate', opensWith: 'the Tally Key' },
    e: {
      kind: 'pack',
      name: 'Ore Sorters',
      mobs: ['brute', 'brute', 'archer', 'caster', 'caster', 'caster', 'mender'],
      linkedTo: 'f',
    },
    f: { kind: 'pack', name: 'Pit Dogs', mobs: ['swarm', 'swarm', 'swarm'] },
    p: { kind: 'pack', name: 'Sump Watch', mobs: ['brute', 'archer'], patrolsTo: 'q' },
    q: { kind: 'waypoint', name: 'the edge of the sump' },
    g: { kind: 'pack', name: 'Claim Jumpers', mobs: ['brute', 'brute', 'caster', 'mender'] },
    B: {
      kind: 'boss',
      name: 'Old Firedamp',
      mechanics: [
        { kind: 'ground', name: 'Burning Gas', everyS: 11 },
        { kind: 'nova', name: 'Blowout', everyS: 25 },
      ],
    },
    h: { kind: 'pack', name: 'Night Shift', mobs: ['brute', 'brute', 'archer', 'archer'] },
    S: { kind: 'rockfall', name: 'the collapsed adit' },
    i: { kind: 'pack', name: 'Deep Delvers', mobs: ['brute', 'brute', 'caster', 'mender'] },
    T: { kind: 'trigger', name: 'the Blasting Charge', radius: 1 },
    C: {
      kind: 'boss',
      name: 'The Seam Wyrm',
      hiddenUntil: 'the Blasting Charge',
      mechanics: [
        { kind: 'cleave', name: 'Tail Lash', everyS: 10 },
        { kind: 'adds', everyS: 24, mobs: ['swarm', 'swarm', 'swarm'] },
        { kind: 'enrage', afterS: 105 },
      ],
    },
  },
  route: 'ABTC',
};
