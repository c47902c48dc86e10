/* The few C library functions that most torture tests need. Output is dropped. */
#include <stddef.h>
#define WEAK __attribute__((weak))
typedef unsigned char byte;

WEAK void *memmove(void *to, const void *from, size_t n) {
  if (to < from) for (size_t i = 0; i < n; i++) ((byte *)to)[i] = ((const byte *)from)[i];
  else while (n--) ((byte *)to)[n] = ((const byte *)from)[n];
  return to;
}
WEAK void *memcpy(void *to, const void *from, size_t n) { return memmove(to, from, n); }
WEAK void *memset(void *to, int value, size_t n) {
  while (n--) ((byte *)to)[n] = value;
  return to;
}
WEAK int memcmp(const byte *a, const byte *b, size_t n) {
  for (; n; n--, a++, b++) if (*a != *b) return *a - *b;
  return 0;
}
WEAK void *memchr(const byte *s, int value, size_t n) {
  for (; n; n--, s++) if (*s == (byte)value) return (void *)s;
  return NULL;
}
WEAK size_t strlen(const char *s) {
  size_t n = 0;
  while (s[n]) n++;
  return n;
}
WEAK int strncmp(const byte *a, const byte *b, size_t n) {
  for (; n; n--, a++, b++) if (*a != *b || !*a) return *a - *b;
  return 0;
}
WEAK int strcmp(const byte *a, const byte *b) { return strncmp(a, b, -1); }
WEAK char *strcpy(char *to, const char *from) { return memmove(to, from, strlen(from) + 1); }
WEAK char *strchr(const char *s, int c) { return memchr((const byte *)s, c, strlen(s) + 1); }

WEAK void *malloc(size_t n) {
  static long long heap[1 << 15];
  static size_t used;
  if (n > sizeof heap - 8 * used) return NULL;
  used += (n + 7) / 8;
  return heap + used - (n + 7) / 8;
}
WEAK void *calloc(size_t count, size_t size) { return malloc(count * size); }
WEAK void free(void *block) {}
WEAK int printf(const char *format, ...) { return 0; }
WEAK int puts(const char *text) { return 0; }
