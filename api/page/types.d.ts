// The shapes that api/document/views gives, and the page's own state.

export type Child = Node | string | number | false | null | undefined | Child[];
export type Properties = Record<string, unknown>;
export type Tab = "score" | "game" | "rules";
export type Blobs = Record<string, string>;
/** English, traditional Chinese, simplified Chinese. */
export type Names = [string, string, string];
/** A person, or a role such as `discarder`. */
export type Who = number | string;
export type Setting = Names | number | boolean | "limit" | null;

export interface Choice<Value> { value: Value; label: Child; note?: string }
export interface Problem { code: string; values?: unknown[]; field?: string | null }

interface SeenTile { code: string; crop: string | null; rivals: string[]; readable: boolean }
export interface Tile extends SeenTile {
  id: number;
  doubted: boolean;
  winning: boolean;
  joker: boolean;
  sets: { tiles: number[]; kind: string }[];
}
export interface DoubtedTile extends SeenTile { id: number | null; place: number }
export interface Doubt {
  number: number;
  kind: string;
  tiles: DoubtedTile[];
  others: { fewer: string[]; more: string[]; sets: string[][] }[];
}
export interface Group { kind: string; tiles: number[]; kinds: string[] }
export interface Mark { box: number[]; code: string; id: number | null; doubted: boolean }
export interface Hand {
  tiles: Tile[];
  size: number;
  groups: Group[];
  unclear: { tiles: number[]; kinds: string[] }[];
  doubts: Doubt[];
  photo: { blob: string | null; size: number[]; frame: number[]; marks: Mark[] } | null;
}

export interface Kong { player: number; feed: Who }
export interface Form {
  system: string;
  system_name: Names;
  in_game: boolean;
  players: { person: number; wind: string; name: string | null }[];
  loser: number | null;
  entry: number | null;
  joins: boolean;
  number: number;
  fellow_winners: number[];
  facts: {
    winner?: number;
    source?: Who;
    round?: string;
    winning_tile?: string;
    liable?: Who;
    events?: string[];
    total?: string;
    losers?: Record<Who, string>;
    joker_indicator?: string;
    horses?: string[];
    kongs?: Kong[];
    feeds?: Record<string, Who>;
  };
  takes: string[];
  flowers: boolean | null;
  allows_liable: boolean;
  allows_extra_fan: boolean;
  events: { id: string; name: Names }[];
  held: string[];
  totals: number[];
  types_total: boolean;
  joker: string | null;
  unfed_kongs: string[];
  asks_hidden_kong: boolean;
  answers: Record<string, Record<string, number> | undefined>;
}

export interface Pattern { id: string; name: Names; times: number; value: number; unit: string }
export interface Payment { payer: Who; payee: Who; amount: number; cause: string }
export interface Wait { code: string; total: number; valid: boolean; may_rise: boolean; drawn: { total: number; valid: boolean } | null }
export interface Result {
  total: number | null;
  unit: string;
  wins: boolean;
  may_rise: boolean;
  is_waiting: boolean;
  is_settled: boolean;
  seal: string;
  keeps_amounts: boolean;
  message: Names | null;
  needs: string[];
  problems: Problem[];
  patterns: Pattern[];
  waits: Wait[];
  jokers: string[];
  payments: Payment[];
  changes: { who: Who; amount: number; count: number }[];
  flower_win: string | null;
}

export interface Entry {
  kind: "win" | "draw" | "false_win" | "adjustment" | "seats";
  number: number;
  round: string;
  seated: number[];
  changes: number[];
  who: number | null;
  source?: Who | null;
  liable?: number | null;
  total?: number | null;
  unit?: string;
  hand?: string | null;
  penalty?: number;
}
export interface Game {
  started: string;
  system: Names;
  players: { name: string; wind: string | null; balance: number }[];
  seated: number[];
  round: string;
  streak: number;
  hands: number;
  is_over: boolean;
  transfers: { payer: number; payee: number; amount: number }[];
  entries: Entry[];
  may_share_discard?: boolean;
  penalty?: number | null;
}
export interface PastGame { blob: string; started: string; names: string[] }

export interface Option {
  id: string;
  name: Names;
  value: unknown;
  is_number: boolean;
  usual: number | null;
  choices: { value: unknown; name: Names }[];
}
export interface Price { fan: number; worth: number; is_own: boolean; discarder: number; bystander: number; self_draw: number }
export interface Difference { name: Names | null; own: Setting; hosts: Setting }
export interface Rules {
  system: string;
  systems: { id: string; name: Names }[];
  is_locked: boolean;
  restorable: string[];
  stake_options: string[];
  host: { applies: boolean; is_held_by_game: boolean; differences: Difference[] } | null;
  options: Option[];
  values: { id: string; name: Names; own: number | string | null; usual: number | string }[];
  prices: Price[];
  stakes: { name: Names; stake: number; fan: number; amount: number; chosen: boolean }[];
}

export interface View {
  revision: number;
  undo: string | null;
  redo: string | null;
  language: string | null;
  is_open: boolean;
  is_unrecorded: boolean;
  hand: Hand;
  form: Form;
  result: Result;
  game: Game | null;
  past: PastGame[];
  rules: Rules;
  memory: { crop: string; tile: string }[];
  lessons: string[][][];
  setup: object;
}

export interface Reply {
  document: unknown;
  view: View;
  outcome: "done" | "stale" | "refused";
  problem: Problem | null;
  blobs: Blobs;
  shown?: Game;
}
export interface Seen { reading: any; crops: (string | null)[]; blobs: Blobs }
export interface Lesson { examples: { tile: string; crop: string; looks_like: string | null }[]; blobs: Blobs }

/** `game` and `settings` are format 1's text, as it was when it was last opened. */
export interface Kept { document: string; revision: number; view: View; game?: string; settings?: string }

export interface Sending {
  action?: object;
  show?: string;
  /** Stored blobs that go with the request. */
  needs?: string[];
  /** New blobs, which are stored with the reply and never sent. */
  blobs?: Blobs;
  /** The draft that a refusal is about. */
  field?: string;
  /** It means the same whatever has happened since it was made. */
  anyRevision?: boolean;
  replaces?: boolean;
  marks?: Partial<Kept>;
}
export interface Waiting extends Sending { revision: number; finish: (reply: Reply | null) => void }

export interface State {
  view: View | null;
  tab: Tab;
  sheet: ((view: View) => { title: Child; body: Child; isForm?: boolean } | null) | null;
  waiting: Waiting[];
  photo: { share: number; problem: Problem | null; retry: () => unknown } | null;
  drafts: Map<string, string>;
  problems: Map<string, Problem>;
  failure: Problem | null;
  notice: { key: string; what?: string | number | null } | null;
}
