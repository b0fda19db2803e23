// What crosses between the page, its workers and the service worker.

interface Question {
  network: string;
  images: Uint8Array<ArrayBuffer>;
  shape: number[];
  outputs: string[];
}

interface Tensor {
  data: Float32Array;
  dims: number[];
}

/** How the copy on this phone stands. "online" and "full" mean that there will be none. */
interface News {
  state: "loading" | "checking" | "ready" | "broken" | "full" | "online";
  done?: number;
  total?: number;
}

// From packs.py.

interface Piece {
  sha256: string;
  size: number;
}

interface Pack {
  id: string;
  files: { path: string; size: number; type: string }[];
  pieces: Piece[];
}

declare const RELEASE: { id: string; packs: Pack[] };

// As much of the pinned parts as is used. They exist only in a built site.

interface Xz {
  XzReadableStream: new (compressed: ReadableStream) => ReadableStream<Uint8Array>;
}

/** A numpy array or `bytes`, lent by Python for the length of a call. */
interface PyArray {
  getBuffer(): { data: Uint8Array<ArrayBuffer>; shape: number[]; release(): void };
}

type Reply = [refused: boolean, json: string] & { destroy(): void };

declare module "*/pyodide.mjs" {
  export function loadPyodide(options: object): Promise<{
    mountNodeFS(inside: string, outside: string): void;
    pyimport(name: string): any;
    registerJsModule(name: string, module: object): void;
    runPython(code: string): any;
    unpackArchive(archive: ArrayBuffer, format: "zip", options: { extractDir: string }): void;
  }>;
}

declare module "*/vendor/ort.wasm.bundle.min.mjs" {
  export const env: { wasm: { numThreads: number }; logLevel: string };
  export const Tensor: new (type: "uint8", data: Uint8Array, shape: number[]) => object;
  export class InferenceSession {
    static create(address: string): Promise<InferenceSession>;
    outputNames: string[];
    run(feeds: object, outputs: string[]): Promise<Record<string, globalThis.Tensor>>;
  }
}

declare module "*/vendor/jpeg.mjs" {
  interface Image {
    data: Uint8Array;
    width: number;
    height: number;
  }
  export class JPEGEncoder {
    encode(rgba: Image, quality: number): Uint8Array;
  }
  export function decode(jpeg: Uint8Array, options: object): Image;
}
