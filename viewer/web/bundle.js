// Reads the data that viewer/bundle.h describes.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Bundle {
  #bytes;
  #at = 0;
  #nextString = 1;
  #table;
  #offsets;
  /** @type {(string | undefined)[]} */
  #decoded;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    const count = this.number();
    const models = new Uint32Array(count);
    const shared = new Uint32Array(count);
    const offsets = new Uint32Array(count + 1);
    for (let i = 0; i < count; i++) {
      models[i] = offsets[i - this.number()];
      shared[i] = this.number();
      offsets[i + 1] = offsets[i] + shared[i] + this.number();
    }
    const table = new Uint8Array(offsets[count]);
    let from = this.#at;
    for (let i = 1; i < count; i++) {
      table.copyWithin(offsets[i], models[i], models[i] + shared[i]);
      for (let to = offsets[i] + shared[i]; to < offsets[i + 1];) table[to++] = bytes[from++];
    }
    this.#at = from;
    this.#table = table;
    this.#offsets = offsets;
    this.#decoded = new Array(count);
  }

  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.#bytes[this.#at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  }

  /** A string that is not decoded yet; see `text`. */
  stringId() {
    const value = this.number();
    return value ? value - 1 : this.#nextString++;
  }

  string() {
    return this.text(this.stringId());
  }

  /**
   * @template T
   * @param {(index: number) => T} readItem
   */
  list(readItem) {
    const items = [];
    for (let i = 0, count = this.number(); i < count; i++) items.push(readItem(i));
    return items;
  }

  numbers() {
    return this.list(() => this.number());
  }

  /** @param {number} id */
  text(id) {
    return (this.#decoded[id] ??= decoder.decode(
      this.#table.subarray(this.#offsets[id], this.#offsets[id + 1]),
    ));
  }
}

/** @param {string} name */
export function hasBundle(name) {
  return document.getElementById(name) !== null;
}

/** @param {string} name */
export async function openBundle(name) {
  const binary = atob(document.getElementById(name)?.textContent ?? "");
  const deflated = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) deflated[i] = binary.charCodeAt(i);
  const inflater = new DecompressionStream("deflate");
  const inflated = new Response(new Blob([deflated]).stream().pipeThrough(inflater));
  return new Bundle(new Uint8Array(await inflated.arrayBuffer()));
}
