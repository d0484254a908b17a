/** Keeps the first `head` and the last `tail` items, and counts the rest. */
export class BoundedList<T> {
  private readonly items: T[] = [];
  private readonly head: number;
  private readonly tail: number;
  dropped = 0;

  constructor(head: number, tail: number) {
    this.head = head;
    this.tail = tail;
  }

  push(item: T): void {
    if (this.items.length < this.head + this.tail) this.items.push(item);
    else this.items[this.head + (this.dropped++ % this.tail)] = item;
  }

  toArray(): T[] {
    const { items, head } = this;
    const oldest = head + (this.dropped % this.tail);
    return [...items.slice(0, head), ...items.slice(oldest), ...items.slice(head, oldest)];
  }
}
