const LONGEST_NAME = 64;
const MOST_CANDIDATES = 5000;

/** How many letters must be added, dropped, changed or swapped with a neighbour. */
function distance(a: string, b: string): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + Number(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        // Swapping is the likeliest slip, so it wins a tie.
        row[j] = Math.min(row[j], twoAbove[j - 2] + 0.9);
      }
    }
    [twoAbove, above] = [above, row];
  }
  return above[b.length];
}

/** A hint that names the candidate which `name` is most likely a slip for, if any is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const lower = name.toLowerCase();
  let best: string | undefined;
  let least = name.length < 3 ? 0.5 : name.length < 6 ? 1.5 : 2.5;
  let tried = 0;
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) > least) continue;
    if (++tried > MOST_CANDIDATES) break;
    const found = distance(lower, candidate.toLowerCase());
    if (found < least) [best, least] = [candidate, found];
  }
  return best && `did you mean '${best}'?`;
}
