// Finds and drives the parts of a run's page in the Deck.
export const button = (within, name) =>
  within.getByRole('button', { name, exact: typeof name === 'string' });
export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const shows = (page, tick, side = 0) =>
  page
    .locator('.world')
    .nth(side)
    .and(page.locator(`[data-tick="${tick}"]:not([aria-busy="true"])`))
    .waitFor();
export const visit = (page, address) => page.evaluate((hash) => location.assign(hash), address);
export const picture = (page) =>
  page.locator('.large canvas').evaluate((canvas) => canvas.toDataURL());

export async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([content, fileName]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], fileName));
      return transfer;
    },
    [[...Buffer.from(bytes)], name],
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}
