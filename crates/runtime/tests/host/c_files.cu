#include <stdio.h>
#include <stdlib.h>

typedef struct { int id; float score; } Record;

int main() {
    FILE *f = fopen("numbers.txt", "w");
    if (f == NULL) { perror("fopen"); exit(1); }
    fprintf(f, "# header line\n%d\n", 3);
    for (int i = 1; i <= 3; i++) fprintf(f, "%d,%.2f\n", i, i * 1.25);
    fclose(f);

    char line[100];
    int n;
    Record r[3];
    f = fopen("numbers.txt", "r");
    fputs(fgets(line, sizeof(line), f), stdout);
    fscanf(f, "%d", &n);
    for (int i = 0; i < n; i++) fscanf(f, "%d,%f", &r[i].id, &r[i].score);
    printf("%d\n", fscanf(f, "%d", &n));
    printf("%d\n", feof(f) != 0);
    fclose(f);

    f = fopen("records.bin", "wb+");
    fwrite(r, sizeof(Record), 3, f);
    printf("%ld bytes\n", ftell(f));
    fseek(f, -(long)sizeof(Record), SEEK_END);
    Record last;
    size_t got = fread(&last, sizeof last, 2, f);
    printf("%zu %d %g\n", got, last.id, last.score);
    fclose(f);
    printf("%s\n", fopen("missing.txt", "r") ? "found" : "missing");
}
