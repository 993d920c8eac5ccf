#include <stdio.h>
#include <stdlib.h>
#include <math.h>

typedef float (*binary_op)(float, float);
typedef int comparison(const void *, const void *);
using unary = double (*)(double);

float add(float a, float b) { return a + b; }
float mul(float a, float b) { return a * b; }
binary_op pick(char c) { return c == '+' ? add : &mul; }
float (*pick_again(int i))(float, float) { return i ? mul : add; }
int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

struct command { const char *name; binary_op run; } commands[] = {{"add", add}, {"mul", mul}, {NULL, 0}};

double integrate(double f(double), double a, double b, int n = 100) {
    double h = (b - a) / n, s = 0;
    for (int i = 0; i < n; i++) s += f(a + (i + .5) * h);
    return s * h;
}

int main() {
    float (*ops[2])(float, float) = {add, mul};
    printf("%g %g %g %g\n", ops[0](2, 3), (*ops[1])(2, 3), pick('+')(1, 1), pick_again(1)(4, 4));
    for (struct command *c = commands; c->name; c++) printf("%s=%g\n", c->name, c->run(1.5f, 4));
    unary u = sqrt;
    printf("%.5f %.5f %d\n", integrate(sin, 0, M_PI), integrate(u, 0, 1, 1000), ops[0] == add);
    int v[10];
    srand(7);
    for (int i = 0; i < 10; i++) v[i] = rand() % 100;
    comparison *order = descending;
    qsort(v, 10, sizeof(int), order);
    for (int i = 0; i < 10; i++) printf("%d ", v[i]);
    int *at = (int *)bsearch(&v[6], v, 10, sizeof v[0], descending);
    printf("\n%d %f\n", *at, rand() / (float)RAND_MAX);
}
