// As much of WebAssembly's binary format as scripts/split.js needs.

export const Section = { type: 1, import: 2, function: 3, table: 4, memory: 5, global: 6, export: 7, element: 9, code: 10 };
export const Kind = { function: 0, table: 1, memory: 2, global: 3 };
export const CALL = 0x10;

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const NAME_SECTION = "name";
const FUNCTION_NAMES = 1;

export class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  byte() {
    return this.bytes[this.at++];
  }

  /** A LEB128 number; a negative one is skipped rightly, but its value is wrong. */
  number() {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 128) value += ((byte = this.byte()) & 0x7f) * scale;
    return value;
  }

  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  list(item) {
    return Array.from({ length: this.number() }, () => item(this));
  }
}

/** LEB128. A signed number that is not negative takes `limit` 64. */
export function number(value, limit = 128) {
  return value < limit ? [value] : [(value & 0x7f) | 0x80, ...number(value >>> 7, limit)];
}

export const join = (...pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
export const sized = (bytes) => join(number(bytes.length), bytes);
export const list = (items) => join(number(items.length), ...items);
export const constant = (value) => [0x41, ...number(value, 64)];

/** A section that is a list, with more items at its end. */
export function extended(section, items) {
  const reader = new Reader(section);
  return join(number(reader.number() + items.length), section.subarray(reader.at), ...items);
}

/** The sections by number, and the functions' names by index. Other custom sections are dropped. */
export function readModule(bytes) {
  const [sections, names] = [new Map(), new Map()];
  for (const reader = new Reader(bytes.subarray(HEADER.length)); !reader.isDone; ) {
    const [id, content] = [reader.byte(), new Reader(reader.sized())];
    if (id !== 0) sections.set(id, content.bytes);
    else if (content.sized().toString() === NAME_SECTION) {
      while (!content.isDone) {
        const [kind, entries] = [content.byte(), new Reader(content.sized())];
        if (kind === FUNCTION_NAMES) entries.list(() => names.set(entries.number(), entries.sized().toString()));
      }
    }
  }
  return { sections, names };
}

export function writeModule(sections) {
  return join(HEADER, ...Array.from(sections, ([id, content]) => join([id], sized(content))));
}

/** Ranges of opcodes, each with how many LEB128 operands follow. */
const OPERANDS = [
  [0x00, 0x01, 0], [0x02, 0x04, 1], [0x05, 0x05, 0], [0x0b, 0x0b, 0], [0x0c, 0x0d, 1], [0x0f, 0x0f, 0], [0x11, 0x11, 2],
  [0x1a, 0x1b, 0], [0x1c, 0x1c, 2], [0x20, 0x26, 1], [0x28, 0x3e, 2], [0x3f, 0x42, 1], [0x45, 0xc4, 0], [0xd0, 0xd0, 1],
  [0xd1, 0xd1, 0],
];
/** The same for each opcode after the prefix 0xfc. */
const PREFIXED_OPERANDS = [0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1, 2, 1, 2, 1, 1, 1];
/** The same for ranges of opcodes after the prefix 0xfd, which are SIMD's. The others have none. */
const VECTOR_OPERANDS = [[0, 11, 2], [21, 34, 1], [84, 91, 3], [92, 93, 2]];
/** `v128.const` and `i8x16.shuffle` */
const VECTOR_LITERALS = [12, 13];

const operandsIn = (ranges, opcode) => ranges.find(([first, last]) => first <= opcode && opcode <= last)?.[2];

/** The direct calls in a function's body: each one's callee, and where that number lies. */
export function callsIn(body) {
  const [reader, calls] = [new Reader(body), []];
  reader.list(() => [reader.number(), reader.byte()]);
  while (!reader.isDone) {
    const [opcode, start] = [reader.byte(), reader.at];
    if (opcode === CALL) calls.push({ callee: reader.number(), start, end: reader.at });
    else if (opcode === 0x43 || opcode === 0x44) reader.at += opcode === 0x43 ? 4 : 8;
    else {
      let operands = operandsIn(OPERANDS, opcode);
      if (opcode === 0x0e) operands = reader.number() + 1;
      if (opcode === 0xfc) operands = PREFIXED_OPERANDS[reader.number()];
      if (opcode === 0xfd) {
        const vectorOpcode = reader.number();
        operands = operandsIn(VECTOR_OPERANDS, vectorOpcode) ?? 0;
        if (VECTOR_LITERALS.includes(vectorOpcode)) reader.at += 16;
      }
      if (operands === undefined) throw new Error(`the wasm opcode 0x${opcode.toString(16)} is not known`);
      while (operands-- > 0) reader.number();
    }
  }
  return calls;
}
