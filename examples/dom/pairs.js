// @ts-check
// Turn two cards at a time. A pair stays up, and any other two turn back.
const FACES = [...'ABCDEF'];
const SECONDS = 20;
const SHOW_MS = 600;

const [board, message, start] = ['board', 'message', 'start'].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

/** @type {HTMLButtonElement[]} */
let turned = [];
let [pairs, secondsLeft, countdown] = [0, SECONDS, 0];

function show() {
  message.textContent = `${pairs} of ${FACES.length} pairs, ${secondsLeft} s left`;
  if (pairs < FACES.length && secondsLeft > 0) return;
  clearInterval(countdown);
  board.inert = true;
  document.body.dataset.result = pairs === FACES.length ? 'won' : 'lost';
}

function turnBack() {
  for (const card of turned) Object.assign(card, { textContent: '', disabled: false });
  turned = [];
}

/** @type {(card: HTMLButtonElement, face: string) => void} */
function turn(card, face) {
  if (turned.length === 2) return;
  Object.assign(card, { textContent: face, disabled: true });
  if (turned.push(card) < 2) return;
  if (turned[0].textContent !== face) return void setTimeout(turnBack, SHOW_MS);
  for (const found of turned.splice(0)) found.classList.add('found');
  pairs++;
  show();
}

start.addEventListener('click', () => {
  start.hidden = true;
  const deck = [...FACES, ...FACES];
  while (deck.length > 0) {
    const [face] = deck.splice(Math.floor(Math.random() * deck.length), 1);
    const card = board.appendChild(document.createElement('button'));
    Object.assign(card, { id: `card-${board.children.length}`, className: 'card' });
    card.addEventListener('click', () => turn(card, face));
  }
  countdown = window.setInterval(() => {
    secondsLeft--;
    show();
  }, 1000);
  show();
});
