// The weak definitions keep the calls. At -Oz, a push and a pop load a small constant after one.
long kernel(_Bool) __attribute__((weak));
int ext3(void) __attribute__((weak));
void ext4(int, long, long) __attribute__((weak));
int g0[2];
long kernel(_Bool test) {
  unsigned long acc = 1;
  int i = 4;
  unsigned call;
  do {
    int budget = 1;
    for (;;) {
      call = ext3();
      if (budget <= 0)
        break;
      budget = 0;
    }
    acc -= *(signed char *)g0;
    int k = 1;
    while (k != 0) {
      int budget1 = 1;
      if (test)
        goto node_8;
    node_7:
      budget1 = 0;
    node_8:
      ext4(0, 1, 2);
      if (budget1)
        goto node_7;
      k = 0;
    }
    i -= 1u;
  } while (i > 0);
  return acc + call;
}
int ext3(void) {
  return 0;
}
void ext4(int t, long t1, long t2) {
}
int main(void) {
  kernel(1);
  return 0;
}
