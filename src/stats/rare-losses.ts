// The Deck's pages import this file, so it imports no library: @stdlib compiles code, which their policy forbids.

/** No test of a mean can know of a loss that it has not seen, so it waits for one as rare as this. */
const RAREST_SHARE = 0.05;
/** This share of alpha is the chance that such a loss stays unseen. */
const UNSEEN_ALPHA = 1 / 8;

/** A number gets no verdict from fewer pairs than this. */
export const leastPairs = (alpha: number) =>
  Math.ceil(Math.log(alpha * UNSEEN_ALPHA) / Math.log(1 - RAREST_SHARE));

/** What happens on a smaller share of seeds than this may not have come up in so many pairs. */
export const unseenShare = (pairs: number, alpha: number) =>
  1 - (alpha * UNSEEN_ALPHA) ** (1 / pairs);
