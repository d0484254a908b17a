import { Game, WEBGL } from 'phaser';
import { HEIGHT, Starfall, WIDTH } from './starfall.js';

declare global {
  interface Window {
    starfall: Starfall;
  }
}

window.starfall = new Starfall();
new Game({
  type: WEBGL,
  width: WIDTH,
  height: HEIGHT,
  backgroundColor: '#10142b',
  banner: false,
  physics: { default: 'arcade' },
  scene: window.starfall,
});
