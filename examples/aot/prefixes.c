//===- prefixes.c - Call code that was compiled ahead of time -------------===//
//
//   tweeze-compile examples/prefixes.mlir --emit=shared --header prefixes.h
//       -o libprefixes.so
//   cc examples/aot/prefixes.c -I. ./libprefixes.so
//
//===----------------------------------------------------------------------===//

#include "prefixes.h"

#include <stdio.h>

static void show(const int64_t *ids, int64_t count) {
  // Arrow's offsets serve as both the begins and the ends.
  static const int64_t offsets[] = {0, 5, 12, 16};
  const int32_t three = 3;
  TweezeStringRank1 words = {.begins = offsets,
                             .ends = offsets + 1,
                             .bytes = "Hellofjärilmoth",
                             .numBytes = 16,
                             .shape = {3}};
  TweezeI64Rank2 indices = {.data = ids, .shape = {count, 1}};
  TweezeI32Rank0 length = {.data = &three};

  TweezeStringRank1 picked, cut;
  TweezeAotOutcome outcome;
  if (tweeze_prefixes(&words, &indices, &length, &picked, &cut, &outcome) ==
      TWEEZE_AOT_OK) {
    for (int64_t i = 0; i < cut.shape[0]; ++i)
      printf("%.*s\n", (int)(cut.ends[i] - cut.begins[i]),
             cut.bytes + cut.begins[i]);
  } else {
    printf("failure %d at position %d: %s: %s\n", (int)outcome.kind,
           (int)outcome.position, outcome.op, outcome.message);
  }
  outcome.release(&outcome);
}

int main(void) {
  show((const int64_t[]){1, 0}, 2);
  show((const int64_t[]){2, 7}, 2);
}
