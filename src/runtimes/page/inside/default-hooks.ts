// The state and the moves of a page whose adapter does not give them.
import type { PageInput } from '../../../game/page-contract.js';
import type { Random } from '../../../game/random.js';
import type { Drawing } from './drawing.js';
import { centreOf, elementAt } from './player.js';

const GAME_KEYS = 'ArrowLeft ArrowRight ArrowUp ArrowDown Space Enter w a s d z x'.split(' ');
const CONTROLS =
  'button,a,input,textarea,summary,[onclick],[onmousedown],[role=button],[role=link],[role=tab],[tabindex]';
const TEXT_TYPES = /^(text|textarea|search|number)$/;
const START_WORDS = /\b(start|play|begin|new game|continue|ok|go)\b/i;
const RESET_WORDS = /\b(restart|reset|new game|quit|exit|give up|erase|wipe|language)\b/i;
/** A control that throws the game away is offered in this share of the lists of moves. */
const RESET_SHARE = 0.02;
const MAX_CONTROLS = 20;
/** This many elements at most are tried for being visible. */
const MAX_TRIED = 200;
const MAX_STARTS = 3;
const CANVAS_POINTS = 4;

/** These elements listen to the mouse, which nothing in the DOM shows. */
const listening = new WeakSet<object>();

export function noteMouseListeners(): void {
  const { addEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (this: EventTarget | undefined, ...args) {
    if (this && /^(click|mousedown|mouseup|pointerdown|pointerup)$/.test(args[0]))
      listening.add(this);
    addEventListener.apply(this, args);
  };
}

/** Text that shows a NaN gets one beside it, where the search for symptoms finds it. */
const withNaN = (text: string) => (/\bNaN\b/.test(text) ? [text, Number.NaN] : text);

// biome-ignore lint/performance/useDomNodeTextContent: hidden text is not what a player sees.
const shownText = (element: HTMLElement | null) => element?.innerText ?? '';

export function visibleState(drawing: Drawing): unknown {
  const contentsOf = (storage: Storage) =>
    Object.fromEntries(
      Object.keys(storage)
        .sort()
        .map((key) => [key, withNaN(storage.getItem(key) ?? '')]),
    );
  return {
    localStorage: contentsOf(localStorage),
    sessionStorage: contentsOf(sessionStorage),
    cookie: document.cookie,
    text: shownText(document.body)
      .split('\n')
      .filter((line) => line.trim())
      .map(withNaN),
    drawn: drawing.lastCalls.map((call) =>
      call[0] === 'fillText' ? [call[0], withNaN(String(call[1])), ...call.slice(2)] : call,
    ),
  };
}

/** A "Restart" that shows from the start would undo all progress. One that appears later leads on. */
export function standingResets(): Set<Element> {
  return new Set(shownControls().filter((control) => isNamed(control, RESET_WORDS)));
}

export function usualMoves(random: Random, resets: Set<Element>): PageInput[] {
  const controls = visibleControls(random);
  const others = controls.filter((control) => !resets.has(control));
  const offersAll = random.next() < RESET_SHARE;
  return [
    ...GAME_KEYS.map((key) => ({ key })),
    ...(offersAll ? controls : others).map(moveOn),
    ...canvasPoints(() => [random.next(), random.next()], CANVAS_POINTS),
  ];
}

/** These moves get past most start screens, and the likeliest come first. */
export function startMoves(random: Random): PageInput[] {
  const starts = visibleControls(random).filter((control) => isNamed(control, START_WORDS));
  return [
    ...starts.slice(0, MAX_STARTS).map(moveOn),
    { key: 'Enter' },
    { key: 'Space' },
    ...canvasPoints(() => [0.5, 0.5], 1),
  ];
}

function isNamed(control: HTMLElement, words: RegExp): boolean {
  const label = `${control.id} ${shownText(control) || control.getAttribute('value')}`;
  return label.length < 60 && words.test(label.replace(/[-_]|(?=[A-Z][a-z])/g, ' '));
}

function canvasPoints(shares: () => [number, number], count: number): PageInput[] {
  const boxes = Array.from(document.querySelectorAll('canvas'), (canvas) =>
    canvas.getBoundingClientRect(),
  );
  const [box] = boxes.sort((a, b) => b.width * b.height - a.width * a.height);
  if (!box?.width) return [];
  const [left, top] = [Math.max(0, box.left), Math.max(0, box.top)];
  const [width, height] = [
    Math.min(innerWidth, box.right) - left,
    Math.min(innerHeight, box.bottom) - top,
  ];
  return Array.from({ length: count }, shares)
    .map(([x, y]): [number, number] => [Math.floor(left + x * width), Math.floor(top + y * height)])
    .filter((point) => !leavesPage(elementAt(point)))
    .map((pointer) => ({ pointer }));
}

function shownControls(): HTMLElement[] {
  const isControl = (element: HTMLElement) => {
    const parent = element.parentElement as HTMLElement;
    // One listener on a board often serves all its cells.
    const isCell =
      parent !== document.body && (hasListener(parent) || pointsAt(element) || isInBoard(element));
    return (
      element.matches(CONTROLS) || hasListener(element) || (isCell && !element.firstElementChild)
    );
  };
  const all = [
    ...(document.body?.querySelectorAll<HTMLElement>(':not(canvas,script,style,svg *)') ?? []),
  ];
  return all.filter((it) => isControl(it) && it.checkVisibility({ visibilityProperty: true }));
}

function visibleControls(random: Random): HTMLElement[] {
  const found: HTMLElement[] = [];
  for (const element of random.shuffle(shownControls()).slice(0, MAX_TRIED)) {
    if (element.matches(':disabled,[type=file]') || leavesPage(element) || !isOnTop(element))
      continue;
    if (found.push(element) === MAX_CONTROLS) break;
  }
  return found;
}

const hasListener = (element: HTMLElement) => listening.has(element) || element.onclick !== null;

const pointsAt = (element: Element) =>
  !element.firstElementChild && getComputedStyle(element).cursor === 'pointer';

function isInBoard({ parentElement }: Element): boolean {
  const board = parentElement?.closest('table') ?? parentElement?.parentElement;
  return !!board && board !== document.body && hasListener(board);
}

/** A player can scroll to a control outside the window, but cannot reach a covered one. */
function isOnTop(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const [x, y] = centreOf(element);
  if (width === 0 || height === 0 || x < 0 || y < 0 || x >= innerWidth) return false;
  return y >= innerHeight
    ? y < document.documentElement.scrollHeight
    : element.contains(document.elementFromPoint(x, y));
}

function leavesPage(element: Element): boolean {
  return !/^(#|javascript:)/.test(element.closest('a[href]')?.getAttribute('href') ?? '#');
}

function moveOn(control: HTMLElement): PageInput {
  const { type } = control as HTMLInputElement;
  const selector = selectorOf(control);
  return TEXT_TYPES.test(type)
    ? { type: type === 'number' ? '3' : 'Player', into: selector }
    : { click: selector };
}

function selectorOf(element: Element): string {
  const { id, localName, parentElement: parent } = element;
  if (id && document.getElementById(id) === element) return `#${CSS.escape(id)}`;
  if (!parent || element === document.body) return localName;
  const place = [...parent.children].indexOf(element) + 1;
  return `${selectorOf(parent)} > ${CSS.escape(localName)}:nth-child(${place})`;
}
