// The shapes that the page's JSDoc names. Only the type checker reads this file.

// What the server sends. The API's documentation describes each field.

export type Problem = { code: string; message?: string };
export type Setting = boolean | number | string | null;
export type Named = { name: string; name_zh: string; name_zh_hans: string };
export type Option = Named & {
  id: string;
  default: Setting;
  choices: (Named & { value: Setting })[];
  minimum: number | null;
  maximum: number | null;
};
export type Pattern = Named & { id: string; value: number; unit: string };
export type ListedPattern = Pattern & { limit: boolean };
export type System = Named & { id: string; facts: string[]; patterns: ListedPattern[]; options: Option[] };
export type Catalogue = { default: string; systems: System[]; most_tiles: number };

export type Worth = { valid: boolean; total: number };
export type Question = { id: string; answers: (Worth & { value: boolean | string })[] };
export type Payment = { payer: string; payee: string; amount: number; cause: string };
export type Wait = Worth & { tile: string; questions: Question[] };
export type Score = Worth & {
  message: string | null;
  unit: string;
  hand: string;
  patterns: Pattern[];
  questions: Question[];
  payments: Payment[];
  waits: Wait[];
  joker: string | null;
  jokers: string[];
};

export type CodeGroup = { kind: string; tiles: string[] };
export type Grouping = { groups: CodeGroup[]; declarable: string[][] };

export type Role = "concealed" | "meld" | "bonus" | "ignored";
export type ReadTile = { tile: string; box: number[]; confidence: number; alternatives: { tile: string }[]; role: Role };
export type Doubt = { kind: string; tiles: number[]; alternatives: string[] };
export type Reading = { hand: string; winning_tile: string | null; doubts: Doubt[]; width: number; height: number; tiles: ReadTile[] };

export type Player = { name: string; seat: string; balance: number };
export type PlayedHand = { round: string; dealer: string; winner: string | null; changes: number[] };
export type Table = { dealer: string; round: string; players: Player[]; history: PlayedHand[] };

export type Replies = { rules: Catalogue; read: Reading; groups: Grouping; "score-hand": Score; table: Table };

// What is stored on the phone.

export type HouseRules = { values?: Record<string, number | undefined>; [option: string]: unknown };
export type Settings = { rules: string | null; language: string | null; house: Record<string, HouseRules> };
export type Result = { winner: string | null; payments?: Payment[]; kongs?: string; stake?: unknown };
export type Recorded = { result: Result; rules: string; hand?: string; total?: number; unit?: string };
export type Game = { players: string[]; results: Recorded[] };

// What lasts until the page closes.

export type Tile = {
  code: string;
  /** Its place in the reading, if the photo showed it. */
  seen?: number;
  /** When it was typed. */
  order?: number;
};
export type Group = { kind: string; tiles: Tile[] };
export type Facts = {
  seat?: string;
  round?: string;
  self_draw?: boolean;
  discarder?: string;
  liable?: string;
  winning_tile?: string;
  joker_indicator?: string;
  horses?: string[];
  kongs?: string[];
  [other: string]: unknown;
};
export type Hand = {
  groups: Group[];
  declarable: string[][];
  /** The declared sets of each way in which the tiles may lie, until the player settles it. */
  layouts: Group[][];
  facts: Facts;
  losers: Record<string, number | null>;
  reading: Reading | null;
  photo: string | null;
  score: Score | null;
  /** The player has accepted all the tiles. */
  checked: boolean;
  /** The places in the reading of tiles that the player has set, added or removed. */
  checkedPlaces: Set<number>;
  /** The last hand that had tiles. */
  earlier: Hand | null;
};
export type Tab = "score" | "game" | "rules";
export type State = {
  tab: Tab;
  catalogue: Catalogue | null;
  settings: Settings;
  game: Game | null;
  table: Table | null;
  hand: Hand;
  /** Set aside while a loser's tiles are scored. */
  winnersHand: Hand | null;
  busy: { share: number } | null;
  scoring: boolean;
  rulesToCheck: number;
  failure: { error: Problem; retry?: false | (() => void) } | null;
  notice: string | null;
  changed: () => void;
};

// What is drawn.

/** Anything falsy but 0 is left out. */
export type Child = Node | string | number | false | null | undefined | Child[];
/** Attributes, and listeners whose names start with `on`. */
export type Properties = Record<string, unknown>;
export type Choice<Value> = { value: Value; label: Child; note?: Child; name?: string };
export type Sheet = { title: string; above: Child; onpick: (code: string) => void; playingOnly?: boolean };
