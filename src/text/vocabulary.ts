/** Numbers strings from 0 in order of first sight. */
export class Vocabulary {
  readonly strings: string[] = [];
  private readonly ids = new Map<string, number>();

  constructor(strings: Iterable<string> = []) {
    for (const text of strings) this.add(text);
  }

  get size(): number {
    return this.strings.length;
  }

  add(text: string): number {
    let id = this.ids.get(text);
    if (id === undefined) {
      id = this.strings.push(text) - 1;
      this.ids.set(text, id);
    }
    return id;
  }

  /** -1 for a string never added. */
  idOf(text: string): number {
    return this.ids.get(text) ?? -1;
  }
}

/** Order by UTF-16 units: the same on every machine, whatever its locale. */
export function byString(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
