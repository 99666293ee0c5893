/* Invariants are computed before a loop that is entered and left at once. That is the usual price
   of hoisting, however often it is paid. */
#include <stdio.h>

#define TERM(k) total += cell[k] ^ (a * (2 * k + 3) + (b >> k));
#define TERMS(k) TERM(k) TERM((k + 1)) TERM((k + 2)) TERM((k + 3))

volatile long more;
long cell[16];

__attribute__((noinline)) long kernel(long a, long b) {
  long total = 0;
  for (;;) {
    if (!more)
      return total;
    TERMS(0) TERMS(4) TERMS(8) TERMS(12)
  }
}

int main(void) {
  long total = 0;
  for (long r = 0; r < 1000; r++)
    total += kernel(r, 7);
  printf("%ld\n", total);
  return 0;
}
