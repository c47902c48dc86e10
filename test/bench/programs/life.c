/* Conway's Life, built with -O0 as a beginner would: every variable lives in the stack frame. */
#include "common.h"
#define SIDE 64
static u8 cells[2][SIDE][SIDE];
static u32 neighbours(u32 page, u32 y, u32 x) {
  u32 count = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (dy || dx) count += cells[page][(y + dy) % SIDE][(x + dx) % SIDE];
  return count;
}
u32 bench(void) {
  u32 seed = 1, sum = 0;
  for (u32 i = 0; i < SIDE * SIDE; i++) cells[0][i / SIDE][i % SIDE] = (seed = next(seed)) >> 31;
  for (u32 age = 0; age < 600; age++)
    for (u32 y = 0; y < SIDE; y++)
      for (u32 x = 0; x < SIDE; x++) {
        u32 page = age & 1, count = neighbours(page, y, x);
        u8 lives = count == 3 || (count == 2 && cells[page][y][x]);
        cells[!page][y][x] = lives;
        if (lives) sum = (sum << 1 | sum >> 31) + x + (y << 8);
      }
  return sum;
}
