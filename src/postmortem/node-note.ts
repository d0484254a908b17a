/** For the result of a replay that failed. Empty unless it was recorded on another Node version. */
export function noteNode(recorded: string | undefined): { nodeNote?: string } {
  if (!recorded || recorded === process.version) return {};
  return {
    nodeNote: `It was recorded on Node ${recorded}, and this is ${process.version}: Math.pow and others can differ.`,
  };
}
