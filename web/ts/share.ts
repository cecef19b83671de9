// Share links. Format 1 is `v1.` and the base64url of a raw deflate stream. The stream holds one line of JSON, in
// which each container's `bytes` is a length, and then those bytes in order.

import { MAX_INPUT_BYTES, MAX_INPUT_MIB, type Project, type ProjectFile } from "./project";

const PREFIX = "v1.";
const NEWLINE = 10;
const DAMAGED = "The link is damaged or was cut short.";
/** Deflate grows at most a thousandfold, so small pieces keep a runaway link from passing the cap by much. */
const PIECE_BYTES = 4096;

export function isShared(fragment: string): boolean {
  return /^v\d+\./.test(fragment);
}

export async function pack(project: Project): Promise<string> {
  const files = project.files.map(({ name, text, bytes }) => ({ name, text, bytes: bytes?.length }));
  const binaries = project.files.flatMap((file) => (file.bytes ? [file.bytes] : []));
  const plain = new Blob([JSON.stringify({ ...project, files }), "\n", ...binaries]);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Reads what `pack` wrote, or throws an error whose message is for the user. */
export async function unpack(fragment: string): Promise<Project> {
  if (!fragment.startsWith(PREFIX)) throw new Error("The link is in a newer format than this page reads.");
  let plain;
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    plain = await inflate(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
    if (plain) return parse(plain);
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
  throw new Error(`The link unpacks to more than the limit of ${MAX_INPUT_MIB} MiB.`);
}

/** The unpacked bytes, or nothing if they pass the cap. */
async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer> | undefined> {
  let offset = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(stream) {
      if (offset >= packed.length) stream.close();
      else stream.enqueue(packed.subarray(offset, (offset += PIECE_BYTES)));
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_INPUT_BYTES) return void (await reader.cancel());
    chunks.push(next.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

function parse(plain: Uint8Array<ArrayBuffer>): Project {
  let offset = plain.indexOf(NEWLINE) + 1;
  const header = JSON.parse(new TextDecoder().decode(plain.subarray(0, offset)));
  const files: ProjectFile[] = header.files.map((entry: Record<string, unknown>) => {
    const file: ProjectFile = { name: stringOf(entry.name) };
    if (entry.bytes === undefined || entry.text !== undefined) file.text = stringOf(entry.text);
    if (entry.bytes !== undefined) {
      file.bytes = plain.slice(offset, offset + Number(entry.bytes));
      if (file.bytes.length !== entry.bytes) throw new RangeError("a container is shorter than stated");
      offset += file.bytes.length;
    }
    return file;
  });
  if (!Number.isInteger(header.main) || !files[header.main]) throw new RangeError("there is no main file");
  return { files, main: header.main, flags: stringOf(header.flags), kind: stringOf(header.kind), view: stringOf(header.view) };
}

function stringOf(value: unknown): string {
  if (typeof value !== "string") throw new TypeError("a string was expected");
  return value;
}
