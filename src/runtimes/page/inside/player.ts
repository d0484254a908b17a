// Turns inputs into the events that a player's keyboard and mouse would cause.
import type { PageInput } from '../../../game/page-contract.js';
import { badInput, elementOf } from './check-input.js';
import { type Key, keyNamed } from './keys.js';
import type { Step } from './page-loop.js';

type Point = [x: number, y: number];

const EVENT = { bubbles: true, cancelable: true, composed: true, view: window };
const TEXT_FIELD =
  'textarea,input:not([type=button],[type=submit],[type=checkbox],[type=radio],[type=reset])';
const FOCUSABLE = 'a[href],button,input,select,textarea,[tabindex],[contenteditable]';

export function centreOf(element: Element): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [Math.round(left + width / 2), Math.round(top + height / 2)];
}

/** Finds the element under a point, in shadow trees too. */
export function elementAt(point: Point): Element {
  let element = document.elementFromPoint(...point) ?? document.documentElement;
  for (;;) {
    const inner = element.shadowRoot?.elementFromPoint(...point);
    if (!inner || inner === element) return element;
    element = inner;
  }
}

export class Player {
  private readonly heldKeys = new Set<string>();
  private point: Point = [0, 0];
  private hovered: Element | undefined;
  private pressed: Element | undefined;

  /** A press with no `down` is released after the tick's frame, so that a game which polls sees it. */
  stepsOf(input: PageInput): { press: Step; release?: Step } {
    if ('click' in input) return { press: () => this.click(elementOf(input, input.click)) };
    if ('type' in input) return { press: () => this.type(input) };
    const set = (down: boolean) => () =>
      'key' in input
        ? this.setKey(keyNamed(input.key) as Key, down)
        : this.setPointer(input.pointer, elementAt(input.pointer), down);
    return {
      press: set(input.down ?? true),
      release: input.down === undefined ? set(false) : undefined,
    };
  }

  private get modifiers(): EventModifierInit {
    const has = (key: string) => this.heldKeys.has(key);
    return {
      shiftKey: has('Shift'),
      ctrlKey: has('Control'),
      altKey: has('Alt'),
      metaKey: has('Meta'),
    };
  }

  /** Says whether the key's character may be entered. */
  private setKey({ key, code, keyCode }: Key, down: boolean): boolean {
    const target = (document.activeElement ?? document.documentElement) as HTMLElement;
    const repeat = down && this.heldKeys.has(key);
    this.heldKeys[down ? 'add' : 'delete'](key);
    const send = (type: string, which: number, charCode = 0) => {
      const init = {
        ...EVENT,
        ...this.modifiers,
        key,
        code,
        repeat,
        keyCode: which,
        which,
        charCode,
      };
      return target.dispatchEvent(new KeyboardEvent(type, init));
    };
    if (!send(down ? 'keydown' : 'keyup', keyCode)) return false;
    const charCode = key === 'Enter' ? 13 : [...key].length === 1 ? key.codePointAt(0) : undefined;
    if (down && charCode && !send('keypress', charCode, charCode)) return false;
    // The browser does nothing for a made-up key, where a real one would press a button or send a form.
    if (
      key === (down ? 'Enter' : ' ') &&
      target.matches('button,input[type=button],input[type=submit]')
    )
      target.click();
    else if (down && key === 'Enter' && target instanceof HTMLInputElement)
      target.form?.requestSubmit();
    return true;
  }

  private click(element: Element): void {
    const point = centreOf(element);
    this.setPointer(point, element, true);
    this.setPointer(point, element, false);
  }

  private setPointer(point: Point, target: Element, down: boolean): void {
    const [clientX, clientY] = point;
    const [movementX, movementY] = [clientX - this.point[0], clientY - this.point[1]];
    const place = { clientX, clientY, screenX: clientX, screenY: clientY, movementX, movementY };
    const initOf = (more?: PointerEventInit): PointerEventInit => ({
      ...EVENT,
      ...this.modifiers,
      ...place,
      ...{ pointerId: 1, pointerType: 'mouse', isPrimary: true, buttons: this.pressed ? 1 : 0 },
      ...more,
    });
    const send = (to: Element | undefined, kind: string, more?: PointerEventInit) => {
      to?.dispatchEvent(new PointerEvent(`pointer${kind}`, initOf(more)));
      return to?.dispatchEvent(new MouseEvent(`mouse${kind}`, initOf(more)));
    };
    const { hovered, pressed } = this;
    [this.point, this.hovered] = [point, target];
    if (target !== hovered) {
      send(hovered, 'out', { relatedTarget: target });
      send(hovered, 'leave', { relatedTarget: target, bubbles: false });
      send(target, 'over', { relatedTarget: hovered });
      send(target, 'enter', { relatedTarget: hovered, bubbles: false });
    }
    if (target !== hovered || movementX || movementY) send(target, 'move');
    // With the button already so, the input only moves the pointer.
    if (down === (pressed !== undefined)) return;
    this.pressed = down ? target : undefined;
    const isAllowed = send(target, down ? 'down' : 'up', { detail: 1 });
    if (down && isAllowed) focus(target.closest<HTMLElement>(FOCUSABLE));
    if (down) return;
    let clicked: Element | null = target;
    while (clicked && !clicked.contains(pressed as Element)) clicked = clicked.parentElement;
    clicked?.dispatchEvent(new PointerEvent('click', initOf({ detail: 1 })));
  }

  /** The text replaces what the field holds. */
  private type(input: Extract<PageInput, { type: string }>): void {
    const field = elementOf(input, input.into);
    const isField = field.matches(TEXT_FIELD);
    if (!isField && !field.isContentEditable)
      throw badInput(input, 'names an element that takes no text');
    focus(field);
    // A framework may watch the element's own `value`, and take a change through it for its own.
    const setText = (text: string) =>
      Reflect.set(Object.getPrototypeOf(field), isField ? 'value' : 'textContent', text, field);
    let text = '';
    setText(text);
    for (const data of input.type) {
      const key = keyNamed(data === '\n' ? 'Enter' : data) as Key;
      if (this.setKey(key, true)) {
        text += data;
        setText(text);
        field.dispatchEvent(new InputEvent('input', { ...EVENT, data, inputType: 'insertText' }));
      }
      this.setKey(key, false);
    }
    field.dispatchEvent(new Event('change', { bubbles: true }));
  }
}

function focus(element: HTMLElement | null): void {
  if (element) element.focus({ preventScroll: true });
  else (document.activeElement as HTMLElement | null)?.blur();
}
