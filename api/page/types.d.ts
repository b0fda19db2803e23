// The page's own types. Those of the document's actions and views are generated.

import type { Names, Problem as DocumentsProblem, Reply as DocumentsReply, View } from "./document.js";

export * from "./document.js";

export type Child = Node | string | number | false | null | undefined | Child[];
export type Properties = Record<string, unknown>;
export type Tab = "score" | "game" | "rules";
export type Blobs = Record<string, string>;
/** Any failure, from the document or not. */
export type Problem = Pick<DocumentsProblem, "code"> & Partial<DocumentsProblem>;
/** `key` names its button, if its value does not. */
export interface Choice<Value> { value: Value; label: Child; note?: string; key?: string | number }

/** A host that keeps the games adds `Hosted`, from api/host/answering.py. */
export interface Reply extends DocumentsReply { hosted?: { version: number; news: number; notice: string | null; is_blank: boolean; backup: string } }

export interface Seen { reading: any; crops: (string | null)[]; blobs: Blobs }
export interface Lesson { examples: { tile: string; crop: string; lesson: boolean; looks_like: string | null }[]; blobs: Blobs }
/** `seen` is the photo's rows of tiles, as they were read. */
export interface RefusedLesson extends Problem { cause?: string; seen?: string[][] }

/** `game` and `settings` are format 1's text, as it was when it was last opened. */
export interface Kept { document: string; revision: number; view: View; game?: string; settings?: string }

export interface Sending {
  action?: { do: string; now: string };
  show?: string;
  /** Blobs that go with the request. */
  needs?: string[];
  /** New blobs, which are stored with the reply, and sent only if it wants them. */
  blobs?: Blobs;
  /** The draft that a refusal is about. */
  field?: string;
  /** It means the same whatever has happened since it was made. */
  anyRevision?: boolean;
  /** The most `news` from other phones that has come since it was tapped. */
  missed?: number;
  replaces?: boolean;
  /** It makes sense only after those before it, so any that failed are sent again first. */
  follows?: boolean;
  marks?: Partial<Kept>;
}
/** `key` is that of the control that was tapped. */
export interface Waiting extends Sending { revision: number; key?: string; finish: (reply: Reply | null) => void }

export interface State {
  view: View | null;
  tab: Tab;
  sheet: ((view: View) => { title: Child; body: Child; isForm?: boolean } | null) | null;
  waiting: Waiting[];
  photo: { share: number; problem: Problem | null; retry: () => unknown } | null;
  drafts: Map<string, string>;
  problems: Map<string, Problem>;
  failure: Problem | null;
  /** `undoable` is the revision at which Undo takes back what the notice tells of. */
  notice: { key: string; more?: string[]; what?: string | number | null; undoable?: number } | null;
}

/** By key, the text in each of the page's languages. */
export type Words = Record<string, Names>;
