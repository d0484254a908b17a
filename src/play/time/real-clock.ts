// Runback's own clocks, which stay real while the globals are virtual.
export const RealDate = Date;

export const realNow = performance.now.bind(performance);

export const realTimestamp = (): string => new RealDate().toISOString();
