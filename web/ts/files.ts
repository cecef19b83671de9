// Files in and out of the page.

import { MAX_INPUT_BYTES, MAX_INPUT_MIB, type ProjectFile } from "./project";

export interface NamedBlob {
  name: string;
  blob: Blob;
}

const BINARY_NAME = /\.(dxil|dxo|cso|dxbc|fxo|bc)$/i;
const BINARY_MAGIC = /^(DXBC|BC\xC0\xDE)/;
/** What a folder of shaders may hold beside them: hidden files, pictures, models, programs and archives. */
const NOT_A_SHADER = /(^|\/)\.|\.(png|jpe?g|dds|tga|exr|hdr|ktx2?|gl[bt]f?|fbx|obj|exe|dll|lib|pdb|so|zip|spv|meta)$/i;

/** Reads containers as bytes and all else as text. Throws an error for the user past the size limit. */
export async function readFiles(blobs: NamedBlob[]): Promise<ProjectFile[]> {
  if (blobs.reduce((size, { blob }) => size + blob.size, 0) > MAX_INPUT_BYTES) {
    throw new Error(`The files are larger than the limit of ${MAX_INPUT_MIB} MiB.`);
  }
  return Promise.all(blobs.map(readFile));
}

export async function readFile({ name, blob }: NamedBlob): Promise<ProjectFile> {
  const magic = String.fromCharCode(...new Uint8Array(await blob.slice(0, 4).arrayBuffer()));
  if (BINARY_NAME.test(name) || BINARY_MAGIC.test(magic)) return { name, bytes: new Uint8Array(await blob.arrayBuffer()) };
  // Unlike `Blob.text`, a `FileReader` follows a UTF-16 byte order mark.
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name, text: reader.result as string });
    reader.onerror = () => reject(new Error(`${name} cannot be read.`));
    reader.readAsText(blob);
  });
}

/** Asks the user for files or for a folder. */
export function chooseFiles(folder: boolean): Promise<NamedBlob[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, webkitdirectory: folder });
  return new Promise((resolve) => {
    input.oncancel = () => resolve([]);
    input.onchange = () => {
      const blobs = Array.from(input.files ?? [], (blob) => ({ name: blob.webkitRelativePath || blob.name, blob }));
      resolve(folder ? withinFolder(blobs) : blobs);
    };
    input.click();
  });
}

/** The files of a drop, with those in its folders. */
export async function droppedFiles(transfer: DataTransfer): Promise<NamedBlob[]> {
  const entries = Array.from(transfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return Array.from(transfer.files, (blob) => ({ name: blob.name, blob }));
  const blobs = (await Promise.all(entries.map(filesUnder))).flat();
  return entries.length === 1 ? withinFolder(blobs) : blobs.filter(isShader);
}

function isShader({ name }: NamedBlob): boolean {
  return !NOT_A_SHADER.test(name);
}

/** Names the files relative to the one folder that holds them, as `#include` and `-I` do. */
function withinFolder(blobs: NamedBlob[]): NamedBlob[] {
  const relative = blobs.map(({ name, blob }) => ({ name: name.slice(name.indexOf("/") + 1), blob }));
  return relative.filter(isShader).sort((a, b) => a.name.localeCompare(b.name));
}

async function filesUnder(entry: FileSystemEntry): Promise<NamedBlob[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const blobs: NamedBlob[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return blobs.flat();
    blobs.push(...(await Promise.all(batch.map(filesUnder))));
  }
}

export function download(name: string, data: BlobPart): void {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
