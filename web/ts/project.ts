/** A source text, or a container with its listing once that has been edited. */
export interface ProjectFile {
  name: string;
  text?: string;
  bytes?: Uint8Array<ArrayBuffer>;
}

/** All that a draft or a share link holds. */
export interface Project {
  files: ProjectFile[];
  /** The index of the file that is analysed. */
  main: number;
  flags: string;
  /** The kind of input that the user chose; empty to recognise it. */
  kind: string;
  /** The arrangement of the panes; empty for the default. */
  view: string;
}

/** The core's limit on one input. */
export const MAX_INPUT_MIB = 64;
export const MAX_INPUT_BYTES = MAX_INPUT_MIB * 2 ** 20;

export function projectOf(file: ProjectFile, flags = ""): Project {
  return { files: [file], main: 0, flags, kind: "", view: "" };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
