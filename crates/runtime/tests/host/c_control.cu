#include <stdio.h>

int collatz(long n)
{
    int steps = 0;
    while (n != 1) {
        n = (n & 1) ? 3 * n + 1 : n / 2;
        steps++;
    }
    return steps;
}

static int calls;
int noisy(int v) { calls++; return v; }
int is_odd(unsigned), is_even(unsigned n);
int is_even(unsigned n) { return n == 0 ? 1 : is_odd(n - 1); }
int is_odd(unsigned n) { return n == 0 ? 0 : is_even(n - 1); }
int ticket(void) { static int next = 100; return next++; }

int main(void)
{
    int i, j, sum = 0;
    for (i = 0, j = 10; i < j; i++, j--) sum += i * j;
    printf("%d %d %d\n", i, j, sum);
    do { sum /= 3; if (sum == 7) continue; printf("%d,", sum); } while (sum);
    putchar('\n');

    for (i = 0; i < 8; ++i) {
        switch (i) {
        case 0: printf("zero ");
        case 1: printf("small "); break;
        default: printf("other "); break;
        case 2 + 1: { int twice = i * 2; printf("%d ", twice); continue; }
        case 'a' - 92: case 6: ;
        }
        printf("| ");
    }
    puts("");

    for (i = 1; i < 10; i++)
        for (j = 1; j < 10; j++)
            if (i * j == 42) goto found;
    puts("not found");
found:
    printf("%d x %d\n", i, j);
    i = 0;
again:
    if (++i < 3) goto again;

    if (noisy(0) && noisy(1)) puts("no"); else if (noisy(1) || noisy(1)) printf("%d calls\n", calls);
    if (i) if (!j) puts("inner"); else puts("dangling");
    for (;;) { if (i++ > 5) break; }
    { int i = 77; printf("%d ", i); }
    printf("%d %d %d\n", i, collatz(27), is_even(101));
    ticket(); ticket();
    printf("%d\n", ticket());
    int a, b, c;
    a = b = c = 5;
    a += b *= c -= 2;
    printf("%d %d %d %d\n", a, b, c, (sum++, sum++, sum));
    printf("%d %d %d\n", 1 + 2 * 3 << 1 & 0xf | 16 ^ 1, a > b ? b > c ? 1 : 2 : 3, !a == 0);
    (a > b ? a : b) = 0;
    printf("%d %d\n", a, not a and (b or c));
    return 0;
}
