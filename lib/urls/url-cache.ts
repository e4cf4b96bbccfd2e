// A crawl looks up every link of every page. As strings in a Map, a large site's URLs would keep the garbage
// collector busy, so they are packed as bytes, which normalized URLs are.

const FIRST_SLOTS = 1 << 10;
const MAX_BYTES = 32 * 2 ** 20;
/** An entry is its value, its length and its characters. */
const VALUE_BYTES = 4;
const HEAD_BYTES = 6;
const MAX_LENGTH = 0xffff;
/** Room is kept for entries of this size on average. */
const BYTES_A_SLOT = 32;

/** A 32-bit number for each URL. When it is full it forgets them all, so use it only to spare work. */
export class UrlCache {
  /** Open addressing, at most half full. A slot is a URL's hash, then where its entry starts, or 0 if it is free. */
  private slots = new Int32Array(FIRST_SLOTS * 2);
  private entries = Buffer.alloc(FIRST_SLOTS * BYTES_A_SLOT);
  private end = 1;
  private size = 0;

  constructor(private readonly maxBytes: number = MAX_BYTES) {}

  get(url: string): number | undefined {
    const start = this.slots[this.slotOf(url, hashOf(url)) + 1];
    return start ? this.entries.readInt32LE(start) : undefined;
  }

  set(url: string, value: number): void {
    if (url.length > MAX_LENGTH || /[^\0-\xff]/.test(url)) return;
    while (this.size * 4 >= this.slots.length || this.end + HEAD_BYTES + url.length > this.entries.length) {
      if (this.entries.length < this.maxBytes) this.grow();
      else if (this.size > 0) this.clear();
      else return;
    }
    const hash = hashOf(url);
    const slot = this.slotOf(url, hash);
    if (this.slots[slot + 1] === 0) {
      this.slots[slot] = hash;
      this.slots[slot + 1] = this.end;
      this.entries.writeUInt16LE(url.length, this.end + VALUE_BYTES);
      this.end += HEAD_BYTES + this.entries.write(url, this.end + HEAD_BYTES, 'latin1');
      this.size++;
    }
    this.entries.writeInt32LE(value, this.slots[slot + 1]);
  }

  /** The slot that holds the URL, or else the free one where it belongs. */
  private slotOf(url: string, hash: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const start = slots[slot + 1];
      if (!start || (slots[slot] === hash && this.holds(start, url))) return slot;
    }
  }

  private holds(start: number, url: string): boolean {
    const { entries } = this;
    const { length } = url;
    if (entries.readUInt16LE(start + VALUE_BYTES) !== length) return false;
    for (let at = 0; at < length; at++) if (entries[start + HEAD_BYTES + at] !== url.charCodeAt(at)) return false;
    return true;
  }

  private grow(): void {
    const old = this.slots;
    const entries = Buffer.alloc(this.entries.length * 2);
    this.entries.copy(entries, 0, 0, this.end);
    this.entries = entries;
    this.slots = new Int32Array(old.length * 2);
    const mask = this.slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] as number) & mask;
      while (this.slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      this.slots.set(old.subarray(from, from + 2), slot);
    }
  }

  private clear(): void {
    this.slots.fill(0);
    this.end = 1;
    this.size = 0;
  }
}

/** So that no site can choose URLs that crowd into one run of slots. */
const SEED = (Math.random() * 2 ** 32) | 0;

function hashOf(url: string): number {
  let hash = SEED;
  for (let at = 0, { length } = url; at < length; at++) {
    hash = Math.imul(hash ^ url.charCodeAt(at), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return hash;
}
