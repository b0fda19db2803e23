// Written by tests/document/typescript.py, from the dataclasses in api/document.

export type Names = [string, string, string, string];
export interface Example { crop: string; tile: string; lesson?: boolean }
export interface ReadDoubt { kind: string; tiles: number[]; alternatives: string[] }
export interface Rival { tile: string }
export interface ReadTile { tile: string; box: number[]; confidence: number; alternatives: Rival[]; role: string; meld?: number | null }
export interface Reading { hand: string; winning_tile: string | null; doubts: ReadDoubt[]; width: number; height: number; tiles: ReadTile[]; indicators?: number[]; one_row?: boolean }
export interface Settings { language?: "en" | "zh-Hant" | "zh-Hans" | "ja" | null; system?: string | null; system_overrules?: string | null; house?: Record<string, Record<string, any>>; house_overrules?: string | null; table?: Record<string, any> | null }
export interface Move { number: number; before: Record<string, number>; after: Record<string, number>; is_stale: boolean; is_past_end: boolean; cause: "rules" | "seats" | "round" | "counters" | null; dealer: string; totals: [number, number][] }
export interface Problem { code: string; values: number[]; field: string | null; text: Names | null; moves: Move[]; about: Names | null }
export interface Declarable { tiles: number[]; kind: "held" | "exposed" | "concealed_kong" }
export interface Tile { id: number; code: string; crop: string | null; rivals: string[]; readable: boolean; doubted: boolean; winning: boolean; joker: boolean; sets: Declarable[] }
export interface Group { kind: string; tiles: number[]; kinds: ("held" | "exposed" | "concealed_kong")[] }
export interface DoubtedTile { place: number; id: number | null; code: string; crop: string | null; rivals: string[]; readable: boolean }
export interface OtherHand { fewer: string[]; more: string[]; sets: string[][] }
export interface Doubt { number: number; kind: string; tiles: DoubtedTile[]; others: OtherHand[] }
export interface Mark { box: number[]; code: string; id: number | null; doubted: boolean }
export interface PhotoView { blob: string | null; size: [number, number]; frame: number[]; marks: Mark[] }
export interface HandView { tiles: Tile[]; size: number; winning_size: number; row: number[]; groups: Group[]; completions: string[][]; unclear: Group[]; doubts: Doubt[]; photo: PhotoView | null }
export interface Seat { person: string; place: number; wind: "east" | "south" | "west" | "north"; name: string | null }
export interface Offer { value: any; name: Names | null; total: number | null }
export interface Feed { code: string; feed: string | null; is_known: boolean }
export interface Control { fact: string; kind: "switch" | "count" | "choice" | "wind" | "tile" | "tiles" | "melds" | "player" | "players" | "scores" | "kongs" | "patterns"; part: "questions" | "total" | "losers" | "deal" | "draw" | "more" | "table"; name: Names; question: Names | null; value: any; is_asked: boolean; offers: Offer[]; least: number; most: number; may_be_none: boolean; seen: string[]; feeds: Feed[] }
export interface Form { system: string; system_name: Names; in_game: boolean; players: Seat[]; number: number; event: string | null; win: number; joins: boolean; fellow_winners: string[]; loser: string | null; winner: string | null; source: string | null; names_discarder: boolean; answers: Record<string, Record<string, number>>; total: string | null; totals: number[]; types_total: boolean; controls: Control[]; faces: string[]; claims_chows: boolean; joker: string | null; asks_hidden_kong: boolean; asks_claims: boolean; any_claimed: Offer[]; is_claimed: boolean; penalties: number[] | null }
export interface Payment { payer: string; payee: string; amount: number; cause: string }
export interface Change { who: string; amount: number; count: number }
export interface Pattern { id: string; name: Names; times: number; value: number; unit: "fan" | "points" | "doubles" | "times" | "han" | "fu" | "tai"; description: Names | null; tiles: number[] }
export interface Worth { total: number; may_win: boolean }
export interface WaitView { total: number; may_win: boolean; code: string; may_rise: boolean; drawn: Worth | null }
export interface Useful { code: string; left: number; may_win: boolean }
export interface DiscardView { code: string; left: number; useful: Useful[] }
export interface Result { unit: "fan" | "points" | "doubles" | "times" | "han" | "fu" | "tai"; wins: boolean; may_win: boolean; is_waiting: boolean; is_settled: boolean; doubts: number[]; needs: string[]; problems: Problem[]; payments: Payment[]; changes: Change[]; other_changes: Change[]; if_drawn: Change[]; keeps_amounts: boolean; total: number | null; may_rise: boolean; is_capped: boolean; is_losing: boolean; message: Names | null; notes: Names[]; patterns: Pattern[]; breakdown: Pattern[]; waits: WaitView[]; distance: number | null; useful: Useful[]; discards: DiscardView[]; jokers: string[]; allowed_by: Names[] }
export interface Player { id: string; name: string; wind: "east" | "south" | "west" | "north" | null; chair: number | null; rank: number; balance: number; points: number | null; result: number | null }
export interface Named { name: Names; value: number | string }
export interface Transfer { payer: string; payee: string; amount: number }
export interface Noted { name: Names; people: string[]; tiles: string }
export interface PaidKong { player: string; kind: string; discarder: string | null }
export interface Earned { name: Names; value: number; unit: "fan" | "points" | "doubles" | "times" | "han" | "fu" | "tai"; times: number }
export interface Difference { name: Names | null; one: Names | number | boolean | "limit" | null; other: Names | number | boolean | "limit" | null }
export interface Entry { event: string; kind: string; number: number; time: string; round: "east" | "south" | "west" | "north"; deal: number; seated: string[]; unit: "fan" | "points" | "doubles" | "times" | "han" | "fu" | "tai"; changes: Record<string, number>; win: number; who: string | null; source: string | null; named: Named[]; noted: Noted[]; kongs: PaidKong[]; total: number | null; fu: number | null; patterns: Earned[]; hand: string | null; penalty: number | null; is_set_by_hand: boolean; is_stale: boolean; is_past_end: boolean; from_pot: number; to_result: number; differences: Difference[] }
export interface GameView { id: string; started: string; system: Names; terms: Record<string, Names>; players: Player[]; seated: string[]; round: "east" | "south" | "west" | "north"; deal: number; streak: number; adds_streak: boolean; hands: number; facts: Named[]; pot: number; is_over: boolean; may_share_discard: boolean; transfers: Transfer[]; entries: Entry[] }
export interface Best { total: number; hand: string | null }
export interface Tally { name: string; result: number; wins: number; self_draws: number; deal_ins: number; best: Best | null }
export interface PastGame { id: string; started: string; system: string | null; hands: number; is_over: boolean; players: Tally[]; blob: string }
export interface Alternative { value: any; name: Names; quote: [number, number] | null }
export interface Host { applies: boolean; differences: Difference[] }
export interface ExampleSet { kind: "chow" | "pung" | "kong" | "pair" | "singles" | "flowers"; tiles: string[]; is_claimed: boolean; lit: boolean[] }
export interface SamplePattern { name: Names; value: number; unit: "fan" | "points" | "doubles" | "times" | "han" | "fu" | "tai" }
export interface Paid { discarder: "east" | "south" | "west" | "north" | null; total: number; changes: Record<string, number> }
export interface Sample { winner: "east" | "south" | "west" | "north"; sets: ExampleSet[]; patterns: SamplePattern[]; ways: Paid[]; losers: Record<string, number> }
export interface OptionView { id: string; name: Names; group: "stakes" | "hands" | "game"; kind: "switch" | "choice" | "number" | "prices" | "names"; value: any; choices: Alternative[]; is_main: boolean; description: Names | null }
export interface PriceView { total: number; worth: number; discarder: number; bystander: number; self_draw: number }
export interface RulesView { system: string; unit: string; systems: Alternative[]; is_locked: boolean; restorable: ("stakes" | "house")[]; host: Host | null; since_game: Difference[]; changed: string[]; values: Record<string, number | string>; sets: number; sample: Sample | null; options: OptionView[]; prices: PriceView[] }
export interface View { revision: number; undo: string | null; redo: string | null; language: "en" | "zh-Hant" | "zh-Hans" | "ja" | null; units: Record<string, Names>; terms: Record<string, Names>; is_open: boolean; is_unrecorded: boolean; is_overtaken: boolean; rival: string | null; hand: HandView; form: Form; result: Result; game: GameView | null; past: PastGame[]; rules: RulesView; memory: Example[]; lessons: string[][][]; setup: Record<string, any> }
export interface Member { name: string; aliases: string[] }
export interface Ranked { name: string; result: number; wins: number; self_draws: number; deal_ins: number; best: Best | null; rank: number; games: number; best_started: string; trend: number[] }
export interface Summary { id: string; started: string; system: string | null; hands: number; is_over: boolean; players: Tally[] }
export interface ListedGame { game: Summary; is_copy: boolean }
export interface Standings { roster: Member[]; systems: string[]; system: string | null; unit: "fan" | "points" | "doubles" | "times" | "han" | "fu" | "tai" | null; rows: Ranked[]; points: string[]; games: ListedGame[]; game_count: number; tablemates: string[] }
export interface PatternGuide { id: string; name: Names; description: Names; value: number; unit: "fan" | "points" | "doubles" | "times" | "han" | "fu" | "tai"; is_limit: boolean; is_played: boolean; example: ExampleSet[]; is_own_shape: boolean; usual: number | "limit" | null; place: number }
export interface Guide { system: string; winning: Names; counting: Names; paying: Names; patterns: PatternGuide[]; faces: string[]; claims_chows: boolean; descriptions: Record<string, Names> }
export interface Reply { document: Record<string, any>; outcome: "done" | "stale" | "refused" | "wanting"; problem: Problem | null; blobs: Record<string, string>; wants: string[]; notice: string | null; left_out: string[]; view: View; shown: GameView | null; standings: Standings | null; guide: Guide | null }
export interface Query { system?: string | null; since?: string; until?: string; listed?: number; person?: string }

export interface Actions {
  set_language: { language?: "en" | "zh-Hant" | "zh-Hans" | "ja" | null };
  set_system: { system: string };
  follow_host: { follows: boolean };
  take_rules: Record<never, never>;
  set_option: { system: string; option: string; value?: any; key?: string | null };
  set_value: { system: string; pattern: string; text: string };
  reset_rules: { system: string; part: "stakes" | "house" };
  set_fact: { fact: string; value?: any };
  allow: { change: number };
  set_source: { source?: string | null };
  count: { fact: string; by: -1 | 1 };
  tick: { fact: string; item: string; on: boolean };
  place_tile: { fact: string; place: number; code?: string | null };
  no_more_tiles: { fact: string };
  note_kong: { fact: string; player: string; feed: string };
  drop_kong: { fact: string; place: number };
  set_feed: { code: string; feed?: string | null };
  set_total: { text?: string | null };
  type_total: { text: string };
  type_loser: { person: string; text: string };
  score_loser: { person: string };
  use_loser: Record<never, never>;
  go_back: Record<never, never>;
  reopen_game: { blob: string };
  delete_game: { blob: string };
  start: { names: string[] };
  rename: { names: string[] };
  merge: { alias: string; into?: string | null };
  end: { drops_hand?: boolean };
  play_on: { keeps_rules?: boolean };
  record: { confirmed?: boolean };
  draw: { drops_hand?: boolean; confirmed?: boolean };
  false_win: { person: string; amount?: string; event?: string | null; confirmed?: boolean };
  adjust: { amounts: string[]; event?: string | null; win?: number; confirmed?: boolean };
  change_seats: { seated: string[] };
  correct: { event: string; win?: number };
  delete: { event: string; win?: number; confirmed?: boolean };
  learn: { examples: Example[] };
  forget: { crop?: string | null };
  new_hand: { event?: string | null };
  photo: { reading: Reading; crops: (string | null)[]; blob?: string | null; event?: string | null };
  add_tile: { code: string; shape?: "tile" | "chow" | "pung" | "kong" | "concealed_kong" };
  set_tile: { tile: number; code: string };
  remove_tile: { tile: number };
  take_back: Record<never, never>;
  declare: { ids: number[]; kind: "held" | "exposed" | "concealed_kong" };
  say_claimed: { answer?: boolean | null };
  no_more_claimed: Record<never, never>;
  add_seen: { place: number };
  settle: { doubts: number[]; instead?: number | null };
  load: { document: any };
  migrate: { game?: string | null; settings?: string | null };
  keep_hand: Record<never, never>;
  drop_hand: Record<never, never>;
  use_hand: Record<never, never>;
  restore: { settings: Settings; memory: Example[] };
  undo: Record<never, never>;
  redo: Record<never, never>;
}
