// prints: still running
// ends: crashed
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **) {
  int fixed[4] = {0}, *heap = (int *)malloc(4);
  fixed[3 + argc] = 1;  // finds: out-of-bounds
  heap[argc] = 1;       // finds: out-of-bounds
  free(heap);
  *heap = 2;  // finds: use-after-free
  printf("still running\n");
  fflush(stdout);
  int *nothing = argc > 5 ? fixed : nullptr;
  return *nothing;  // finds: bad-pointer
}
