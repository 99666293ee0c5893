/* An inner loop that makes no trip, in an outer one that makes many. The few instructions that are
   hoisted to just before it run on each outer trip. */
volatile long more;
long cell;

int main(void) {
  for (long r = 0; r < 1000; r++)
    while (more)
      cell += (r * r + 5) ^ (r >> 3) * 77;
  return (int)cell;
}
