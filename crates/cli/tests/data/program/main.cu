#include "common/factor.h"
#include "common/../common/factor.h"

int main(int argc, char **argv) {
  int given;
  scanf("%d", &given);
  printf("%d %s %c\n", given * FACTOR, argv[argc - 1], fgetc(fopen("factor.h", "r")));
  return 3;
}
