// Plays this folder's page in Chromium, unchanged. The hooks run inside the page, and all are optional.
import { definePage } from 'runback';

export default definePage({
  name: 'my-game',
  page: 'index.html',

  // A run that lasts a minute with no fault is a success. Remove `endless` once `status` can tell a win.
  endless: true,
  limits: { overallTimeoutS: 60 },

  // Wait until the game has loaded, and hand the hooks below its main object.
  // ready: () => 'game' in window,
  // create: () => Reflect.get(window, 'game'),

  // Say when a run is over, and what counts as progress.
  // status: (game) => ({ outcome: game.lives === 0 ? 'lost' : undefined, progress: game.score }),

  // Return the state that a replay must repeat.
  // save: (game) => ({ score: game.score, lives: game.lives }),

  // List what a player could do now. The built-in bot picks among these.
  // moves: () => [{ key: 'ArrowLeft' }, { key: 'ArrowRight' }, { click: '#start' }],

  // The page has no network. Save a copy of each script that it loads from a CDN.
  // localCopies: { 'https://cdn.example.com/engine.js': 'vendor/engine.js' },
});
