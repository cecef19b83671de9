// Drafts in IndexedDB. A tab writes only to a draft whose lock it holds, and whatever is opened becomes a draft of
// its own at the first edit, so nothing that the user typed is ever overwritten from elsewhere.

import type { Project } from "./project";

/** What the list of drafts shows; kept apart from the projects, which may be large. */
export interface DraftSummary {
  id: string;
  name: string;
  excerpt: string;
  savedAt: number;
}

const FORMAT_VERSION = 1;
const STORES = ["summaries", "projects"];
const TAB_DRAFT = "dxlens.draft";

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function committed(transaction: IDBTransaction): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
    transaction.commit();
  });
}

function summarise(id: string, project: Project): DraftSummary {
  const main = project.files[project.main];
  const excerpt = main?.text?.slice(0, 400).trim().replace(/\s+/g, " ").slice(0, 120) ?? "A compiled shader";
  return { id, name: main?.name ?? "", excerpt, savedAt: Date.now() };
}

export class Drafts {
  /** The draft that this tab writes to. */
  private id?: string;
  private release?: () => void;

  private constructor(private readonly database: IDBDatabase) {}

  static async connect(): Promise<Drafts> {
    const request = indexedDB.open("dxlens", FORMAT_VERSION);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    return new Drafts(await resultOf(request));
  }

  /** Newest first. */
  async list(): Promise<DraftSummary[]> {
    const summaries: DraftSummary[] = await resultOf(this.store("summaries").getAll());
    return summaries.sort((a, b) => b.savedAt - a.savedAt);
  }

  /** This tab's draft from before a reload, or else the newest. */
  async resume(): Promise<Project | undefined> {
    const id = sessionStorage.getItem(TAB_DRAFT) ?? (await this.list())[0]?.id;
    return id === undefined ? undefined : this.open(id);
  }

  /** Continues a draft, or a copy of it if another tab has it open. */
  async open(id: string): Promise<Project | undefined> {
    const project: Project | undefined = await resultOf(this.store("projects").get(id));
    if (project && id !== this.id) {
      this.leave();
      if (await this.lock(id)) this.id = id;
      sessionStorage.setItem(TAB_DRAFT, id);
    }
    return project;
  }

  /** Makes the next save start a new draft. */
  leave(): void {
    this.release?.();
    this.id = this.release = undefined;
    sessionStorage.removeItem(TAB_DRAFT);
  }

  get isOpen(): boolean {
    return this.id !== undefined;
  }

  async save(project: Project): Promise<void> {
    if (this.id === undefined) {
      this.id = crypto.getRandomValues(new Uint32Array(3)).join("-");
      sessionStorage.setItem(TAB_DRAFT, this.id);
      void this.lock(this.id);
    }
    const transaction = this.database.transaction(STORES, "readwrite");
    transaction.objectStore("summaries").put(summarise(this.id, project), this.id);
    transaction.objectStore("projects").put(project, this.id);
    await committed(transaction);
  }

  async remove(id: string): Promise<void> {
    if (id === this.id) this.leave();
    const transaction = this.database.transaction(STORES, "readwrite");
    STORES.forEach((name) => transaction.objectStore(name).delete(id));
    await committed(transaction);
  }

  private store(name: string): IDBObjectStore {
    return this.database.transaction(name).objectStore(name);
  }

  /** Locks exist only on secure origins; elsewhere a stored draft is always continued as a copy. */
  private lock(id: string): Promise<boolean> {
    if (!isSecureContext) return Promise.resolve(false);
    return new Promise((resolve) => {
      void navigator.locks.request(`dxlens.${id}`, { ifAvailable: true }, (lock) => {
        resolve(lock !== null);
        return lock && new Promise<void>((release) => (this.release = release));
      });
    });
  }
}
