// Checks that a page can be read on a phone, a tablet and a desktop.
import { expect } from 'vitest';

const WIDTHS = [390, 760, 1280];

/** This function runs in the page, so it can use nothing else of this file. */
function faultsInPage(ignore) {
  const SLACK_PX = 1;
  const FIGURE = /(?<![\p{L}\d_])[-+−]?\d[\d.,:]*(?![\p{L}\d_]{3})%?/gu;
  const faults = new Set();

  const nameOf = (element) => {
    const steps = [];
    for (let it = element; it && it !== document.body && steps.length < 3; it = it.parentElement) {
      steps.unshift([it.localName, ...it.classList].join('.'));
    }
    const text = (element.value ?? element.textContent).toString().trim();
    return `${steps.join(' > ')} "${text.slice(0, 40)}"`;
  };
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && !(ignore && element.closest(ignore));

  /** Gives the boxes that hide what overflows them, from the element's own outwards. */
  const clipsOf = (element) => {
    const clips = [];
    let escapes = false;
    for (let it = element; it !== document.body; it = it.parentElement) {
      const { overflowX, overflowY, position, display } = getComputedStyle(it);
      if (escapes && position === 'static') continue;
      const hasBox = it.localName === 'svg' || !['inline', 'contents'].includes(display);
      if (hasBox && (overflowX !== 'visible' || overflowY !== 'visible')) {
        clips.push({ element: it, box: it.getBoundingClientRect(), overflowX, overflowY });
      }
      if (position === 'fixed') break;
      escapes = position === 'absolute';
    }
    return clips;
  };
  const rectsOf = (node, from = 0, to = node.length) => {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter(({ width }) => width > 0);
  };
  const cutsAcross = ({ box, overflowX }, { left, right }) =>
    overflowX !== 'visible' && (left < box.left - SLACK_PX || right > box.right + SLACK_PX);
  // A line's box is taller than its digits, so a quarter of it may be hidden.
  const cutsDown = ({ box, overflowY }, { top, bottom, height }) =>
    ['hidden', 'clip'].includes(overflowY) &&
    (top < box.top - height / 4 || bottom > box.bottom + height / 4);
  const cutterOf = (clips, rect) => {
    // A list that scrolls down brings each of its lines into view.
    const list = clips.findIndex(({ overflowY }) => ['auto', 'scroll'].includes(overflowY));
    return clips.find(
      (clip, at) => cutsAcross(clip, rect) || ((list < 0 || at < list) && cutsDown(clip, rect)),
    );
  };

  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) {
    const [widest] = [...document.body.querySelectorAll('*')]
      .filter((it) => it.checkVisibility() && clipsOf(it.parentElement).length === 0)
      .map((it) => {
        const { left, right } = it.getBoundingClientRect();
        const spills = getComputedStyle(it).overflowX === 'visible';
        return { it, right: Math.round(spills ? Math.max(right, left + it.scrollWidth) : right) };
      })
      .reverse()
      .sort((a, b) => b.right - a.right);
    faults.add(`the page scrolls sideways, to ${scrollWidth} px: ${nameOf(widest.it)}`);
  }

  const rows = new Map();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const element = node.parentElement;
    if (node.data.trim() === '' || !isShown(element)) continue;
    const clips = clipsOf(element);
    // Text in a box of one pixel is meant for screen readers.
    if (clips.some(({ box }) => box.width <= 1 && box.height <= 1)) continue;
    for (const { 0: figure, index } of node.data.matchAll(FIGURE)) {
      for (const rect of rectsOf(node, index, index + figure.length)) {
        const cutter = cutterOf(clips, rect);
        const offPage = rect.left + scrollX < -SLACK_PX;
        if (!cutter && !offPage) continue;
        const by = cutter ? nameOf(cutter.element) : "the page's edge";
        faults.add(`the figure ${figure} in ${nameOf(element)} is cut by ${by}`);
      }
    }
    const cell = element.closest('td, th, [role=cell], [role=gridcell], [role=columnheader]');
    if (!cell) continue;
    const within = clips.filter((clip) => cell.contains(clip.element)).map(({ box }) => box);
    const texts = rows.get(cell.parentElement) ?? [];
    rows.set(cell.parentElement, texts);
    for (const rect of rectsOf(node)) {
      const left = Math.max(rect.left, ...within.map((box) => box.left));
      const right = Math.min(rect.right, ...within.map((box) => box.right));
      texts.push({ cell, left, right, top: rect.top, bottom: rect.bottom });
    }
  }

  for (const texts of rows.values()) {
    for (const [at, a] of texts.entries()) {
      for (const b of texts.slice(at + 1)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (a.cell === b.cell || across <= SLACK_PX || down <= 4 * SLACK_PX) continue;
        faults.add(`${nameOf(a.cell)} overlaps ${nameOf(b.cell)}`);
      }
    }
  }

  for (const input of document.querySelectorAll('input')) {
    const holdsFigure = /^[-+]?[\d.]+$/.test(input.value);
    if (holdsFigure && isShown(input) && input.scrollWidth > input.clientWidth + SLACK_PX) {
      faults.add(`the figure in ${nameOf(input)} is cut by its field`);
    }
  }
  return [...faults];
}

/**
 * Lists what is wrong with an open page at each width: sideways scroll, a figure that is cut, and
 * cells of a row whose texts overlap. The page gets its size back. `ignore` is a selector for text
 * that may be cut, and `atEach(width)` makes further checks at that width.
 */
export async function layoutFaults(page, { ignore, atEach } = {}) {
  const size = page.viewportSize();
  const faults = [];
  for (const width of WIDTHS) {
    await page.setViewportSize({ ...size, width });
    // A chart is drawn anew in the frames after its box has changed.
    await page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
    const found = await page.evaluate(faultsInPage, ignore);
    faults.push(...found.map((fault) => `At ${width} px, ${fault}`));
    await atEach?.(width);
  }
  await page.setViewportSize(size);
  return faults;
}

/** Fails with each of the page's `layoutFaults`. */
export async function expectLayout(page, options) {
  expect(await layoutFaults(page, options)).toEqual([]);
}
