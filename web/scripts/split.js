// Splits a wasm program into a first module and the rest, so that the page can start before all code has arrived.
//
// The rest shares the first module's memory, tables and globals. Where the first calls into the rest, a stub goes
// through the table `rest`, which the rest fills when it is instantiated. If a stub finds its slot empty, it first
// calls slot 0, which ts/programs/rest.ts sets to a function that loads the rest.

import { callsIn, constant, extended, join, Kind, list, number, Reader, readModule, Section, sized, writeModule } from "./wasm-binary.js";

/** A stub would be nearly as long as a shorter function. */
const LEAST_BYTES = 48;
const FUNCREF = 0x70;
const END = 0x0b;
const UNREACHABLE_BODY = [0, 0x00, END];

function parse(bytes) {
  const { sections, names } = readModule(bytes);
  const read = (id, item) => new Reader(sections.get(id)).list(item);
  const limits = (reader) => (reader.byte() ? [reader.number(), reader.number()] : [reader.number()]);
  // wasm-bindgen's programs import nothing but functions, and give each global a 32-bit constant.
  const imported = read(Section.import, (reader) => (reader.sized(), reader.sized(), reader.byte(), { type: reader.number() }));
  const bodies = read(Section.code, (reader) => reader.sized());
  const defined = read(Section.function, (reader) => reader.number()).map((type, index) => ({ type, body: bodies[index] }));
  return {
    sections,
    functions: [...imported, ...defined].map((each, index) => ({ ...each, index, name: names.get(index) ?? "", calls: each.body ? callsIn(each.body) : [] })),
    parameterCounts: read(Section.type, (reader) => (reader.byte(), [reader.sized(), reader.sized()][0].length)),
    tables: read(Section.table, (reader) => [reader.byte(), limits(reader)][0]),
    globals: read(Section.global, (reader) => [reader.byte(), reader.byte(), reader.byte(), reader.number(), reader.byte()].slice(0, 2)),
    exported: read(Section.export, (reader) => (reader.sized(), [reader.byte(), reader.number()])).flatMap(([kind, index]) => (kind === Kind.function ? [index] : [])),
    addressed: read(Section.element, (reader) => {
      const namesTable = reader.number() === 2;
      for (let skipped = namesTable ? 5 : 3; skipped > 0; skipped--) reader.number();
      return reader.list(() => reader.number());
    }).flat(),
  };
}

/** The functions that move: those that `isRest` names, and all that only they call. `entries` need a stub. */
function divide({ functions, exported, addressed }, isRest) {
  const reached = new Set([...exported, ...addressed]);
  const entries = [];
  for (const index of reached) {
    const { body, name, calls } = functions[index];
    if (body?.length >= LEAST_BYTES && isRest(name)) entries.push(functions[index]);
    else calls.forEach(({ callee }) => reached.add(callee));
  }
  return { entries, moved: [...entries, ...functions.filter(({ body, index }) => body && !reached.has(index))] };
}

function stub(program, { type }, slot) {
  const table = number(program.tables.length);
  const callSlot = (index, ofType) => [...constant(index), 0x11, ...number(ofType), ...table];
  const ifEmpty = [...constant(slot), 0x25, ...table, 0xd1, 0x04, 0x40];
  const parameters = Array.from({ length: program.parameterCounts[type] }, (_, index) => [0x20, ...number(index)]);
  return [0, ...ifEmpty, ...callSlot(0, program.parameterCounts.length), END, ...parameters.flat(), ...callSlot(slot, type), END];
}

/** What the first module exports and the rest imports: each with its name, kind, index and type. */
function shared({ tables, globals }, called) {
  return [
    ...called.map(({ index, type }) => [`f${index}`, Kind.function, index, number(type)]),
    ...tables.map((element, index) => [`t${index}`, Kind.table, index, [element, 0, 0]]),
    ["rest", Kind.table, tables.length, [FUNCREF, 0, 0]],
    ["m0", Kind.memory, 0, [0, 0]],
    ...globals.map((type, index) => [`g${index}`, Kind.global, index, type]),
  ];
}

function firstModule(program, { entries, moved }, called) {
  const bodies = new Map(moved.map((each, slot) => [each, slot < entries.length ? stub(program, each, slot + 1) : UNREACHABLE_BODY]));
  const sections = new Map(program.sections);
  const extend = (id, items) => sections.set(id, extended(sections.get(id), items));
  extend(Section.type, [[0x60, 0, 0]]);
  extend(Section.table, [[FUNCREF, 0, ...number(entries.length + 1)]]);
  extend(Section.export, shared(program, called).map(([name, kind, index]) => join(sized(name), [kind], number(index))));
  sections.set(Section.code, list(program.functions.filter(({ body }) => body).map((each) => sized(bodies.get(each) ?? each.body))));
  return writeModule(sections);
}

function restModule(program, { entries, moved }, called) {
  const renumbered = new Map([...called, ...moved].map(({ index }, position) => [index, number(position)]));
  const rewrite = ({ body, calls }) => {
    const pieces = calls.flatMap(({ callee, start }, index) => [body.subarray(calls[index - 1]?.end ?? 0, start), renumbered.get(callee)]);
    return sized(join(...pieces, body.subarray(calls.at(-1)?.end ?? 0)));
  };
  const slots = join([2], number(program.tables.length), constant(1), [END, 0], list(entries.map(({ index }) => renumbered.get(index))));
  return writeModule([
    [Section.type, program.sections.get(Section.type)],
    [Section.import, list(shared(program, called).map(([name, kind, , type]) => join(sized("first"), sized(name), [kind], type)))],
    [Section.function, list(moved.map(({ type }) => number(type)))],
    [Section.element, list([slots])],
    [Section.code, list(moved.map(rewrite))],
  ]);
}

/** `isRest` is asked of each function's name. Names are dropped from both modules. */
export function split(bytes, isRest) {
  const program = parse(bytes);
  const division = divide(program, isRest);
  const moved = new Set(division.moved);
  const callees = new Set(division.moved.flatMap(({ calls }) => calls.map(({ callee }) => callee)));
  const called = program.functions.filter((each) => callees.has(each.index) && !moved.has(each));
  const modules = { first: firstModule(program, division, called), rest: restModule(program, division, called) };
  // Compiling checks them, so a format that is not understood here fails the build and not the page.
  Object.values(modules).forEach((module) => new WebAssembly.Module(module));
  return modules;
}
