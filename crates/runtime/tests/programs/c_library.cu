// Random numbers, strings, sorting, dates and files.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct Entry { int key, order; };
int by_key(const void *a, const void *b) { return ((const Entry *)a)->key - ((const Entry *)b)->key; }

void numbers() {
  printf("%d\n", rand());
  printf("%.17g\n", drand48());
  unsigned seeds[] = {0, 42, 4000000000u};
  for (unsigned seed : seeds) {
    srand(seed), srand48(seed);
    for (int i = 0; i < 1000; i++) rand();
    int next = rand();
    double unit = drand48();
    long whole = lrand48();
    printf("%d %.17g %ld %d\n", next, unit, whole, rand_r(&seed));
  }
  int exponent;
  double fraction = frexp(48.0, &exponent);
  printf("%g %d %ld %g %g %d %d\n", fraction, exponent, lround(-2.5), pow(2, 10), fmod(7, 4.5), isnan(NAN) != 0, isinf(1.0) != 0);
  printf("%d %d %d %g %u\n", (int)sizeof(sqrt(2.0f)), (int)sizeof(sqrt(2)), (int)sizeof(pow(2.0f, 2)), max(1.5f, 2.0), min(-1, 3u));
}

void strings() {
  char line[32] = "a,b;;c";
  for (char *part = strtok(line, ",;"); part; part = strtok(0, ",;")) printf("%c.", toupper(*part));
  strncat(strcpy(line, "one "), "two three", 3);
  printf(" %s %s %s %d %d\n", line, strstr(line, "tw"), strrchr(line, 'o'), strcmp("a", "b") < 0, strcasecmp("AB", "ab"));
  Entry entries[9];
  for (int i = 0; i < 9; i++) entries[i] = Entry{i * 7 % 3, i};
  qsort(entries, 9, sizeof(Entry), by_key);
  for (Entry entry : entries) printf("%d", entry.order);
  time_t when = 1709210096;
  printf(" %s", asctime(gmtime(&when)));
  const char *arguments[] = {"a.out", "-vn5", "-s", "text", "rest"};
  for (int option; (option = getopt(5, (char **)arguments, "vn:s:")) != -1;) printf("%c=%s ", option, option == 'v' ? "" : optarg);
  printf("%d\n", optind);
}

void files() {
  FILE *file = fopen("numbers.txt", "w");
  fprintf(file, "%d %d\nsecond line\n", 3, 4);
  fclose(file);
  file = fopen("./numbers.txt", "a+");
  fputs("end", file);
  rewind(file);
  int a, b;
  char line[32];
  int read = fscanf(file, "%d %d ", &a, &b);
  printf("%d %d %d %ld\n", read, a, b, ftell(file));
  ungetc(fgetc(file), file);
  while (fgets(line, sizeof line, file)) printf("<%s>", line);
  printf("%d\n", feof(file) != 0);
  fseek(file, -5, SEEK_END);
  printf("%zu\n", fread(line, 2, 8, file));
  fclose(file);
  remove("numbers.txt");
  printf("%d\n", fopen("numbers.txt", "r") == NULL);
}

int main() {
  numbers();
  strings();
  files();
}
