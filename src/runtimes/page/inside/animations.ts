// CSS transitions and animations follow the game's clock. The driver holds their own timeline still.
import type { PageContext } from './context.js';
import type { Step } from './page-loop.js';
import { intercept, type Win } from './patch.js';
import { prefixedEventSender } from './prefixed-events.js';

const NATIVE_EVENTS =
  'transitionrun transitionstart transitionend transitioncancel webkitTransitionEnd ' +
  'animationstart animationiteration animationend animationcancel webkitAnimationEnd';

export function virtualizeAnimations(
  win: Win,
  { globals: { clock }, frames, loop }: PageContext,
): void {
  const { document } = win;
  const seen = new WeakMap<Animation, { atMs: number; playedMs: number }>();
  intercept(win, NATIVE_EVENTS);
  const send = prefixedEventSender(win);

  const eventOf = (animation: Animation, phase: string): Step => {
    const effect = animation.effect as KeyframeEffect;
    const { transitionProperty: propertyName, animationName } = animation as CSSTransition &
      CSSAnimation;
    const elapsedTime =
      phase === 'start' ? 0 : Number(effect.getComputedTiming().activeDuration) / 1000;
    const init = { bubbles: true, elapsedTime, pseudoElement: effect.pseudoElement ?? '' };
    return () => {
      if (propertyName)
        send(
          effect.target,
          `transition${phase}`,
          (type) => new win.TransitionEvent(type, { ...init, propertyName }),
        );
      else if (animationName)
        send(
          effect.target,
          `animation${phase}`,
          (type) => new win.AnimationEvent(type, { ...init, animationName }),
        );
      if (phase === 'end') animation.dispatchEvent(new Event('finish'));
    };
  };

  const { animate } = win.Element.prototype;
  win.Element.prototype.animate = function (...args) {
    const animation = animate.apply(this, args);
    intercept(animation, 'finish');
    return animation;
  };

  // Listing them also brings the styles up to date, so no later look can start a transition.
  frames.atEnd.push(() => {
    for (const animation of document.getAnimations()) {
      const before = seen.get(animation);
      const runs = animation.playState === 'running';
      const stepMs = before && runs ? (clock.nowMs - before.atMs) * animation.playbackRate : 0;
      const playedMs = (before?.playedMs ?? 0) + stepMs;
      seen.set(animation, { atMs: clock.nowMs, playedMs });
      if (!runs) continue;
      if (!before) loop.addSteps([eventOf(animation, 'start')]);
      if (playedMs < Number(animation.effect?.getComputedTiming().endTime))
        animation.currentTime = playedMs;
      else {
        animation.finish();
        seen.delete(animation);
        loop.addSteps([eventOf(animation, 'end')]);
      }
    }
    return false;
  });
}
