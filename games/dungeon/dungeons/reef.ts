import type { Dungeon } from './format.js';

/** Islands and sandbars, which spiral in to a lagoon. */
export const reef: Dungeon = {
  title: 'Saltmarrow Reef',
  mapId: 547,
  level: 62,
  difficulty: 119,
  heroic: { level: 70, difficulty: 120, ilvl: 120 },
  creatures: {
    brute: 'Reef Hulk',
    swarm: 'Snapper',
    archer: 'Harpooner',
    caster: 'Stormsinger',
    mender: 'Kelp Mender',
  },
  map: `
    ##############################################################################
    #~~~~~~~~~~~~~~~~~~~~~~~~~~~~.....~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~#
    #~...~~~~~~~~.......~~~~~~~~...........~~~~~~~~~~.....~~~~~~~~~~~~~~.....~~~~#
    #..........~~.........................................~~...................~~#
    #X@..............a...............b...........q......p......................~~#
    #.....~~~~..............~~~..............~~~~~...........~~~~........A....~~~#
    #~~...~~~~~~~......~~~~~~~~~~........~~~~~~~~~~~~.....~~~~~~~~............~~~#
    #~~~~~~~~~~~~~~~~~~~~~~~~~~~~~......~~~~~~~~~~~~~~~~~~~~~~~~~~~~..........~~~#
    #~~~################################~~#######################~~~~~.......~~~~#
    #~~################################################################~~~...~~~~#
    #~~~~~~~########################~#~~~~#########################~~~~~~~~...~~~#
    #~~~~.....~~~~~~~~~~~~~~~~~~~~~~~#~~~~~~~~.........~~~~~~~~#####~~~~~~~~..~~~#
    #~~~.........~~~~~~~~~~.....~~~~~#~~~~~~~...........~~~~~~#######~~~~~~~..~~~#
    #~~~~...h..........~......i......1.....~..............~~~~#######~~~~~~...~~~#
    #~~~~.................T..........1..............C......~~~#######~~~~~...~~~~#
    #~~~~......~~~~~~~...........~~~~#~~~~..................~~#######~~.....~~~~~#
    #~~~~...~~~~~~~~~~~~~~~.....~~~~~#~~~~.................~~~#######~~........~~#
    #~~~~~..~~~~~~~~~~~~~~~~~~~~~~~~~#~~~~~~~.....~~~~~~~~~~~~######~~~...c.....~#
    #~~~~~..~~~~~~#################################################~~~.........~~#
    #~~~.....~~~~###################################################~~~.....~~~~~#
    #~~...........~~###################~~~~~##################~~~~~~~~~~~...~~~~~#
    #~~............~~~~~~~~~~~~~~~~~~~~~~~~~.......~~~~~~~~~~~~~~~~~~~~~~~..~~~~~#
    #~~~....g......~~~~~~~......~~~~~~~~~~..........~~......~~~......~~~~~..~~~~~#
    #~~~...............~.........~~..................................~......~~~~~#
    #~~~....................f................B.........~~~...e...d..........~~~~~#
    #~~~~......~~~~~~~..............~~~..............~~~~~~............~~~~~~~~~~#
    #~~~~~~~~~~~~~~~~~~~~~.......~~~~~~~~............~~~~~~~~~~......~~~~~~~~~~~~#
    #~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~.....~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~#
    ##############################################################################
  `,
  legend: {
    X: { kind: 'teleport', name: 'the tide pool', radius: 1 },
    a: { kind: 'pack', name: 'Shore Crabs', mobs: ['brute', 'swarm', 'swarm', 'swarm'] },
    b: { kind: 'pack', name: 'Net Haulers', mobs: ['brute', 'brute', 'archer', 'mender'] },
    p: { kind: 'pack', name: 'Tide Runners', mobs: ['brute', 'archer', 'caster'], patrolsTo: 'q' },
    q: { kind: 'waypoint', name: 'the sandbar' },
    A: {
      kind: 'boss',
      name: 'Old Barnacle',
      mechanics: [
        { kind: 'cleave', name: 'Pincer', everyS: 9 },
        { kind: 'adds', everyS: 24, mobs: ['swarm', 'swarm', 'swarm'] },
      ],
    },
    c: { kind: 'pack', name: 'Pearl Divers', mobs: ['brute', 'caster', 'archer', 'mender'] },
    d: {
      kind: 'pack',
      name: 'Wreckers',
      mobs: ['brute', 'brute', 'brute', 'archer', 'archer'],
      linkedTo: 'e',
    },
    e: { kind: 'pack', name: 'Lantern Bearers', mobs: ['caster', 'caster', 'caster', 'swarm'] },
    B: {
      kind: 'boss',
      name: 'The Brine Witch',
      mechanics: [
        { kind: 'ground', name: 'Undertow', everyS: 11 },
        { kind: 'nova', name: 'Salt Spray', everyS: 28 },
      ],
    },
    f: { kind: 'pack', name: 'Coral Shapers', mobs: ['brute', 'caster', 'caster', 'mender'] },
    g: {
      kind: 'pack',
      name: 'Shell Guard',
      mobs: ['brute', 'brute', 'brute', 'archer'],
      drops: 'the Conch',
    },
    h: { kind: 'pack', name: 'Eel Keepers', mobs: ['brute', 'swarm', 'swarm', 'mender'] },
    T: { kind: 'trigger', name: 'the Turning Tide', radius: 1 },
    i: {
      kind: 'pack',
      name: 'Things from the Surf',
      mobs: ['brute', 'brute', 'swarm', 'swarm'],
      hiddenUntil: 'the Turning Tide',
    },
    1: { kind: 'door', name: 'the Coral Gate', opensWith: 'the Conch' },
    C: {
      kind: 'boss',
      name: 'Tidelord Murrow',
      mechanics: [
        { kind: 'cleave', name: 'Trident', everyS: 12 },
        { kind: 'ground', name: 'Whirlpool', everyS: 13 },
        { kind: 'adds', everyS: 35, mobs: ['caster'] },
        { kind: 'enrage', afterS: 100 },
      ],
    },
  },
  route: 'ABgTC',
};
