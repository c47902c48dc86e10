/** A seeded source of chance (mulberry32), so that a failing test fails again. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  const word = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (mixed ^ (mixed >>> 14)) >>> 0;
  };
  const below = (count) => Math.floor((word() / 2 ** 32) * count);
  return { word, below, chance: (odds) => word() / 2 ** 32 < odds, pick: (items) => items[below(items.length)] };
}

export const range = (count, first = 0) => Array.from({ length: count }, (_, index) => first + index);
