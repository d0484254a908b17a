// A game of 600 ticks that reports each game second. With a third argument, it loops that many runs and reports nothing.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t play(uint32_t value, long work, bool reports) {
  for (int tick = 1; tick <= 600; tick++) {
    for (long step = 0; step < work; step++) value = (value ^ value >> 7) * 1664525u + 1u;
    if (!reports || tick % 60 != 0) continue;
    printf("@runback {\"tick\":%d,\"metrics\":{\"value\":%u}%s}\n", tick, value,
           tick == 600 ? ",\"outcome\":\"won\"" : "");
    fflush(stdout);
  }
  return value;
}

int main(int count, char **words) {
  const long work = atol(words[1]);
  const uint32_t seed = (uint32_t)atol(words[2]);
  const long runs = count > 3 ? atol(words[3]) : 1;
  for (long run = 0; run < runs; run++) printf("%u\n", play(seed + (uint32_t)run, work, count <= 3));
  return 0;
}
