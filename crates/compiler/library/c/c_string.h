// string.h, strings.h and ctype.h.
#pragma once

__host__ __native__ void *memmove(void *to, const void *from, size_t bytes);
__host__ __native__ void *__fill(void *to, int byte, size_t bytes);
__host__ __native__ size_t strlen(const char *text);

void *memcpy(void *to, const void *from, size_t bytes) {
  if (__is_device()) {
    for (size_t i = 0; i < bytes; i++) ((char *)to)[i] = ((const char *)from)[i];
  } else {
    memmove(to, from, bytes);
  }
  return to;
}
void *memset(void *to, int byte, size_t bytes) {
  if (__is_device()) {
    for (size_t i = 0; i < bytes; i++) ((char *)to)[i] = (char)byte;
  } else {
    __fill(to, byte, bytes);
  }
  return to;
}
__host__ void bzero(void *to, size_t bytes) { memset(to, 0, bytes); }
__host__ int memcmp(const void *left, const void *right, size_t bytes) {
  const unsigned char *a = (const unsigned char *)left, *b = (const unsigned char *)right;
  for (size_t i = 0; i < bytes; i++)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}
__host__ void *memchr(const void *bytes, int byte, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (((const char *)bytes)[i] == (char)byte) return (char *)bytes + i;
  return 0;
}

// The results are glibc's own bits, which a program may print.
__host__ int isupper(int c) { return c >= 'A' && c <= 'Z' ? 256 : 0; }
__host__ int islower(int c) { return c >= 'a' && c <= 'z' ? 512 : 0; }
__host__ int isalpha(int c) { return isupper(c) || islower(c) ? 1024 : 0; }
__host__ int isdigit(int c) { return c >= '0' && c <= '9'; }
__host__ int isxdigit(int c) { return isdigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f') ? 4096 : 0; }
__host__ int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r') ? 8192 : 0; }
__host__ int isprint(int c) { return c >= ' ' && c <= '~' ? 16384 : 0; }
__host__ int isgraph(int c) { return c > ' ' && c <= '~' ? 32768 : 0; }
__host__ int isblank(int c) { return c == ' ' || c == '\t'; }
__host__ int iscntrl(int c) { return (c >= 0 && c < ' ') || c == 127 ? 2 : 0; }
__host__ int isalnum(int c) { return isalpha(c) || isdigit(c) ? 8 : 0; }
__host__ int ispunct(int c) { return isgraph(c) && !isalnum(c) ? 4 : 0; }
__host__ int tolower(int c) { return isupper(c) ? c + 32 : c; }
__host__ int toupper(int c) { return islower(c) ? c - 32 : c; }

__host__ size_t strnlen(const char *text, size_t most) {
  size_t length = 0;
  while (length < most && text[length]) length++;
  return length;
}
__host__ char *strcpy(char *to, const char *from) { return (char *)memmove(to, from, strlen(from) + 1); }
__host__ char *strncpy(char *to, const char *from, size_t room) {
  size_t length = strnlen(from, room);
  memset(to + length, 0, room - length);
  return (char *)memmove(to, from, length);
}
__host__ char *strcat(char *to, const char *from) { return strcpy(to + strlen(to), from), to; }
__host__ char *strncat(char *to, const char *from, size_t most) {
  char *end = to + strlen(to);
  size_t length = strnlen(from, most);
  memmove(end, from, length);
  end[length] = 0;
  return to;
}
__host__ char *strdup(const char *text) { return strcpy((char *)malloc(strlen(text) + 1), text); }
__host__ int strncmp(const char *left, const char *right, size_t most) {
  for (size_t i = 0; i < most; i++)
    if (left[i] != right[i] || !left[i]) return (unsigned char)left[i] - (unsigned char)right[i];
  return 0;
}
__host__ int strcmp(const char *left, const char *right) { return strncmp(left, right, SIZE_MAX); }
__host__ int strncasecmp(const char *left, const char *right, size_t most) {
  for (size_t i = 0; i < most; i++) {
    int order = tolower((unsigned char)left[i]) - tolower((unsigned char)right[i]);
    if (order || !left[i]) return order;
  }
  return 0;
}
__host__ int strcasecmp(const char *left, const char *right) { return strncasecmp(left, right, SIZE_MAX); }
__host__ char *strchr(const char *text, int letter) {
  for (; *text != (char)letter; text++)
    if (!*text) return 0;
  return (char *)text;
}
__host__ char *strrchr(const char *text, int letter) {
  for (long i = (long)strlen(text); i >= 0; i--)
    if (text[i] == (char)letter) return (char *)text + i;
  return 0;
}
__host__ char *strstr(const char *text, const char *part) {
  for (size_t length = strlen(part); strncmp(text, part, length); text++)
    if (!*text) return 0;
  return (char *)text;
}
__host__ size_t strspn(const char *text, const char *letters) {
  size_t length = 0;
  while (text[length] && strchr(letters, text[length])) length++;
  return length;
}
__host__ size_t strcspn(const char *text, const char *letters) {
  size_t length = 0;
  while (!strchr(letters, text[length])) length++;
  return length;
}
__host__ char *strpbrk(const char *text, const char *letters) {
  text += strcspn(text, letters);
  return *text ? (char *)text : (char *)0;
}
__host__ char *strtok_r(char *text, const char *separators, char **rest) {
  if (!text) text = *rest;
  text += strspn(text, separators);
  *rest = text + strcspn(text, separators);
  if (!*text) return 0;
  if (**rest) *(*rest)++ = 0;
  return text;
}
char *__rest_of_tokens;
__host__ char *strtok(char *text, const char *separators) { return strtok_r(text, separators, &__rest_of_tokens); }

__host__ char *strerror(int error) {
  switch (error) {
    case 0: return (char *)"Success";
    case ENOENT: return (char *)"No such file or directory";
    case ENOMEM: return (char *)"Cannot allocate memory";
    case EINVAL: return (char *)"Invalid argument";
    case EDOM: return (char *)"Numerical argument out of domain";
    case ERANGE: return (char *)"Numerical result out of range";
    default: return (char *)"Unknown error";
  }
}
