/* Rounds in the style of SHA-256, unrolled: one long block with every register in use. */
#include "common.h"
#define ROR(x, n) ((x) >> (n) | (x) << (32 - (n)))
#define ROUND(a, b, c, d, e, f, g, h, i) { \
  u32 t = h + (ROR(e, 6) ^ ROR(e, 11) ^ ROR(e, 25)) + (g ^ (e & (f ^ g))) + words[i]; \
  d += t; \
  h = t + (ROR(a, 2) ^ ROR(a, 13) ^ ROR(a, 22)) + ((a & b) | (c & (a | b))); \
  words[i] ^= h; }
#define EIGHT(i) \
  ROUND(a, b, c, d, e, f, g, h, i) ROUND(h, a, b, c, d, e, f, g, i + 1) ROUND(g, h, a, b, c, d, e, f, i + 2) \
  ROUND(f, g, h, a, b, c, d, e, i + 3) ROUND(e, f, g, h, a, b, c, d, i + 4) ROUND(d, e, f, g, h, a, b, c, i + 5) \
  ROUND(c, d, e, f, g, h, a, b, i + 6) ROUND(b, c, d, e, f, g, h, a, i + 7)
u32 words[32];
u32 bench(void) {
  u32 a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, x = 1;
  for (u32 i = 0; i < 32; i++) words[i] = x = next(x);
  for (u32 block = 0; block < 3000000; block++) {
    EIGHT(0) EIGHT(8) EIGHT(16) EIGHT(24)
    __asm__ volatile("" ::: "memory");
  }
  return a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
}
