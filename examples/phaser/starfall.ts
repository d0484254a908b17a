// Steer a ship with the arrows. Catch the falling stars, and keep clear of the rocks.
import { type GameObjects, Math as Maths, type Physics, Scene, type Types } from 'phaser';

export const WIDTH = 640;
export const HEIGHT = 480;
const STARS_TO_WIN = 50;
const SHIP_SPEED = 300;
const DROP_EVERY_MS = 400;

type Piece = Types.Physics.Arcade.ImageWithDynamicBody;

export class Starfall extends Scene {
  phase: 'loading' | 'title' | 'playing' | 'won' | 'lost' = 'loading';
  stars = 0;
  lives = 3;
  ship!: Piece;
  private falling!: Physics.Arcade.Group;
  private label!: GameObjects.Text;
  private keys: Types.Input.Keyboard.CursorKeys | undefined;

  get pieces(): Piece[] {
    return this.falling.getChildren() as Piece[];
  }

  create(): void {
    const pen = this.make.graphics();
    pen.fillStyle(0x6ec6ff).fillTriangle(0, 28, 20, 0, 40, 28).generateTexture('ship', 40, 28);
    pen.clear().fillStyle(0xffd54a).fillCircle(9, 9, 9).generateTexture('star', 18, 18);
    pen.clear().fillStyle(0x9b8579).fillCircle(16, 16, 16).generateTexture('rock', 32, 32);
    pen.destroy();

    this.ship = this.physics.add.image(WIDTH / 2, HEIGHT - 30, 'ship').setCollideWorldBounds();
    this.falling = this.physics.add.group();
    this.physics.add.overlap(this.ship, this.falling, (_, piece) => this.meet(piece as Piece));
    this.label = this.add.text(12, 12, 'Press Space to start', { fontSize: 20 }).setDepth(1);
    this.keys = this.input.keyboard?.createCursorKeys();
    this.input.keyboard?.once('keydown-SPACE', () => this.begin());
    this.phase = 'title';
  }

  override update(): void {
    if (this.phase !== 'playing' || !this.keys) return;
    const { left, right } = this.keys;
    this.ship.setVelocityX(SHIP_SPEED * (Number(right.isDown) - Number(left.isDown)));
    for (const piece of this.pieces.filter(({ y }) => y > HEIGHT + 20)) piece.destroy();
  }

  private begin(): void {
    this.phase = 'playing';
    this.time.addEvent({ delay: DROP_EVERY_MS, loop: true, callback: () => this.drop() });
    this.showScore();
  }

  private drop(): void {
    const kind = Math.random() < 0.7 ? 'star' : 'rock';
    const piece: Piece = this.falling.create(Maths.Between(20, WIDTH - 20), -20, kind);
    piece.setVelocityY(Maths.Between(140, 220) + 2 * this.stars);
  }

  private meet(piece: Piece): void {
    if (this.phase !== 'playing') return;
    if (piece.texture.key === 'star') this.stars++;
    else this.lives--;
    piece.destroy();
    this.showScore();
    if (this.lives > 0 && this.stars < STARS_TO_WIN) return;
    this.phase = this.lives > 0 ? 'won' : 'lost';
    this.label.setText(`You ${this.phase}, with ${this.stars} stars`);
    this.scene.pause();
  }

  private showScore(): void {
    this.label.setText(`Stars ${this.stars}/${STARS_TO_WIN}   Lives ${this.lives}`);
  }
}
