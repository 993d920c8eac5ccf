// stdio.h. The files are virtual.
#pragma once

struct FILE;
#define stdin ((FILE *)1)
#define stdout ((FILE *)2)
#define stderr ((FILE *)3)
#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

__native__ int printf(const char *format, ...);
__host__ __native__ int fprintf(FILE *file, const char *format, ...);
__host__ __native__ int sprintf(char *text, const char *format, ...);
__host__ __native__ int snprintf(char *text, size_t size, const char *format, ...);
__host__ __native__ int scanf(const char *format, ...);
__host__ __native__ int fscanf(FILE *file, const char *format, ...);
__host__ __native__ int sscanf(const char *text, const char *format, ...);

__host__ __native__ FILE *__open(const char *name, const char *mode);
__host__ __native__ int fclose(FILE *file);
__host__ __native__ size_t fread(void *to, size_t size, size_t count, FILE *file);
__host__ __native__ size_t fwrite(const void *from, size_t size, size_t count, FILE *file);
__host__ __native__ int fgetc(FILE *file);
__host__ __native__ int ungetc(int letter, FILE *file);
__host__ __native__ int fputc(int letter, FILE *file);
__host__ __native__ int fseek(FILE *file, long offset, int whence);
__host__ __native__ long ftell(FILE *file);
__host__ __native__ int feof(FILE *file);
__host__ __native__ int __remove(const char *name);

__host__ FILE *fopen(const char *name, const char *mode) {
  FILE *file = __open(name, mode);
  if (!file) errno = ENOENT;
  return file;
}
__host__ int remove(const char *name) { return __remove(name); }
__host__ int getc(FILE *file) { return fgetc(file); }
__host__ int getchar() { return fgetc(stdin); }
__host__ int putc(int letter, FILE *file) { return fputc(letter, file); }
__host__ int putchar(int letter) { return fputc(letter, stdout); }
__host__ int puts(const char *text) { return printf("%s\n", text); }
__host__ int fputs(const char *text, FILE *file) { return fprintf(file, "%s", text) < 0 ? EOF : 1; }
__host__ void rewind(FILE *file) { fseek(file, 0, SEEK_SET); }
__host__ void clearerr(FILE *file) { fseek(file, 0, SEEK_CUR); }
__host__ int ferror(FILE *) { return 0; }
// Nothing is buffered.
__host__ int fflush(FILE *) { return 0; }
__host__ void setbuf(FILE *, char *) {}
__host__ int setvbuf(FILE *, char *, int, size_t) { return 0; }

__host__ char *fgets(char *line, int size, FILE *file) {
  int length = 0;
  while (length < size - 1) {
    int letter = fgetc(file);
    if (letter == EOF) break;
    line[length++] = (char)letter;
    if (letter == '\n') break;
  }
  if (length == 0 && size != 1) return 0;
  line[length] = 0;
  return line;
}

__host__ ssize_t getline(char **line, size_t *room, FILE *file) {
  size_t length = 0;
  if (!*line || *room == 0) *line = (char *)realloc(*line, *room = 120);
  for (int letter = 0; letter != '\n' && (letter = fgetc(file)) != EOF;) {
    if (length + 2 > *room) *line = (char *)realloc(*line, *room *= 2);
    (*line)[length++] = (char)letter;
  }
  (*line)[length] = 0;
  return length ? (ssize_t)length : -1;
}

__host__ void perror(const char *text) {
  if (text && *text) fprintf(stderr, "%s: ", text);
  fprintf(stderr, "%s\n", strerror(errno));
}

__unsupported__("Redirecting a stream with freopen") void freopen(...);
__unsupported__("Starting other programs") void popen(...);
