// stdlib.h.
#pragma once

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

__native__ void *malloc(size_t bytes);
__native__ void free(void *pointer);
__native__ size_t __allocation_size(const void *pointer);
__host__ __native__ void *calloc(size_t count, size_t size);
__host__ __native__ void *realloc(void *pointer, size_t bytes);
// Every allocation is aligned to any power of two that a program asks for.
__host__ void *aligned_alloc(size_t, size_t bytes) { return malloc(bytes); }
__host__ void *memalign(size_t, size_t bytes) { return malloc(bytes); }
__host__ int posix_memalign(void **pointer, size_t, size_t bytes) { return (*pointer = malloc(bytes)) ? 0 : ENOMEM; }
void *alloca(size_t bytes) { return malloc(bytes); }

__host__ __native__ void exit(int code);
__host__ __native__ void abort();
__host__ void _Exit(int code) { exit(code); }
__host__ __native__ void __throw(const char *type, const char *what);
__host__ __native__ void __enter_try();
__host__ __native__ void __leave_try();

__host__ __native__ int rand();
__host__ __native__ void srand(unsigned seed);
__host__ long random() { return rand(); }
__host__ void srandom(unsigned seed) { srand(seed); }
__host__ int rand_r(unsigned *seed) {
  int result = 0;
  for (int part = 0; part < 3; part++) {
    *seed = *seed * 1103515245 + 12345;
    result = result << 10 ^ (*seed >> 16) % (part ? 1024 : 2048);
  }
  return result;
}

unsigned long __rand48_state;
__host__ unsigned long __next_rand48() { return __rand48_state = (__rand48_state * 0x5deece66d + 11) & 0xffffffffffff; }
__host__ void srand48(long seed) { __rand48_state = (unsigned long)(unsigned)seed << 16 | 0x330e; }
__host__ double drand48() { return (double)__next_rand48() / 281474976710656.0; }
__host__ long lrand48() { return (long)(__next_rand48() >> 17); }
__host__ long mrand48() { return (int)(__next_rand48() >> 16); }

// `error` gets ERANGE if the number doesn't fit.
__host__ __native__ long __read_signed(const char *text, char **end, int *error, int base);
__host__ __native__ unsigned long __read_unsigned(const char *text, char **end, int *error, int base);
__host__ __native__ double __read_double(const char *text, char **end, int *error);
__host__ __native__ float __read_float(const char *text, char **end, int *error);
__host__ long strtol(const char *text, char **end, int base) { return __read_signed(text, end, &errno, base); }
__host__ long long strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
__host__ unsigned long strtoul(const char *text, char **end, int base) { return __read_unsigned(text, end, &errno, base); }
__host__ unsigned long long strtoull(const char *text, char **end, int base) { return strtoul(text, end, base); }
__host__ double strtod(const char *text, char **end) { return __read_double(text, end, &errno); }
__host__ double strtold(const char *text, char **end) { return strtod(text, end); }
__host__ float strtof(const char *text, char **end) { return __read_float(text, end, &errno); }
__host__ int atoi(const char *text) { return (int)strtol(text, 0, 10); }
__host__ long atol(const char *text) { return strtol(text, 0, 10); }
__host__ long long atoll(const char *text) { return strtol(text, 0, 10); }
__host__ double atof(const char *text) { return strtod(text, 0); }

struct div_t { int quot, rem; };
struct ldiv_t { long quot, rem; };
__host__ div_t div(int x, int y) { return {x / y, x % y}; }
__host__ ldiv_t ldiv(long x, long y) { return {x / y, x % y}; }

typedef int (*__compar_fn_t)(const void *, const void *);

// A merge sort, so equal elements keep their order, as they do with glibc.
__host__ void __merge_sort(char *first, size_t count, size_t size, __compar_fn_t compare, char *spare) {
  if (count < 2) return;
  char *middle = first + count / 2 * size, *end = first + count * size;
  __merge_sort(first, count / 2, size, compare, spare);
  __merge_sort(middle, count - count / 2, size, compare, spare);
  char *left = first, *right = middle, *to = spare;
  for (; left < middle && right < end; to += size) {
    if (compare(left, right) <= 0) memcpy(to, left, size), left += size;
    else memcpy(to, right, size), right += size;
  }
  memcpy(to, left, middle - left);
  memcpy(first, spare, right - first);
}
__host__ void qsort(void *first, size_t count, size_t size, __compar_fn_t compare) {
  char *spare = (char *)malloc(count * size);
  __merge_sort((char *)first, count, size, compare, spare);
  free(spare);
}
__host__ void *bsearch(const void *key, const void *first, size_t count, size_t size, __compar_fn_t compare) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = (low + high) / 2;
    char *element = (char *)first + middle * size;
    int order = compare(key, element);
    if (order == 0) return element;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return 0;
}

// The environment starts empty.
struct __variable { char *name, *value; __variable *next; };
__variable *__environment;
__host__ char *getenv(const char *name) {
  for (__variable *each = __environment; each; each = each->next)
    if (strcmp(each->name, name) == 0) return each->value;
  return 0;
}
__host__ int setenv(const char *name, const char *value, int overwrite) {
  if (overwrite || !getenv(name)) __environment = new __variable{strdup(name), strdup(value), __environment};
  return 0;
}
__host__ int system(const char *) {
  __note("A program can't start other programs here, so system() did nothing.");
  return -1;
}

__unsupported__("Calling functions at the exit") void atexit(...);
