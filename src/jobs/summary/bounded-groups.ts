/** This is far more than a game has causes, unless it puts an id into each name. */
const MAX_GROUPS = 50_000;

/**
 * Groups by key, in bounded memory. Past the limit, those with the longest keys go, since an id
 * lengthens a name. A group that stays was never dropped, so no order of arrival can show in it.
 */
export class BoundedGroups<Group> {
  private readonly groups = new Map<string, Group>();
  private readonly limit: number;

  constructor(limit = MAX_GROUPS) {
    this.limit = limit;
  }

  /** `change` gets the key's group, if there is one, and gives the group to keep. */
  update(key: string, change: (group: Group | undefined) => Group): void {
    this.groups.set(key, change(this.groups.get(key)));
    if (this.groups.size >= 2 * this.limit) this.dropSurplus();
  }

  /** Lists the groups in the order of their keys. */
  list(): Group[] {
    this.dropSurplus();
    return [...this.groups.keys()].sort().map((key) => this.groups.get(key) as Group);
  }

  private dropSurplus(): void {
    if (this.groups.size <= this.limit) return;
    const keys = [...this.groups.keys()].sort().sort((a, b) => a.length - b.length);
    for (const key of keys.slice(this.limit)) this.groups.delete(key);
  }
}
