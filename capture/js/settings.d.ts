/** Given by script.go, which joins these files into one function. */
declare const settings: {
  seed: number;
  /** The date at frame 0, in milliseconds. */
  date: number;
  storage: { local?: Record<string, string>; session?: Record<string, string>; databases?: SavedDatabase[] };
  /** The origin that `storage` belongs to. */
  origin: string;
  /** Ranges of frames to draw although no shot follows them. */
  drawn?: FrameRange[];
  /** Whether only a clear counts as wiping a surface. */
  cautious: boolean;
  /** Whether to ask about the network after every frame. */
  careful: boolean;
  /** Whether to tell Go of every frame. */
  announced: boolean;
};

/** The first and last frame, both included. */
type FrameRange = [number, number];

interface SavedDatabase {
  name: string;
  version: number;
  stores: {
    name: string;
    keyPath: string | string[] | null;
    autoIncrement: boolean;
    indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
    records: unknown;
  }[];
}
