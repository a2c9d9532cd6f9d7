/* Simple instructions, for timing an interpreter. */
#include <stdio.h>

unsigned table[256];

int main(void) {
  unsigned x = 1;
  for (int i = 0; i < 2000000; i++) {
    x = x * 1664525 + 1013904223;
    if (x & 16)
      table[x >> 24] += x;
    else
      x ^= table[i & 255];
  }
  printf("%u\n", x);
}
