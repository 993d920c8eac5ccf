#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { float x, y, z; } Vec;
struct Padded { char tag; double value; short count; };
struct Body { Vec position, velocity; int ids[3]; char name[8]; };
typedef struct node { int key; struct node *left, *right; } node_t, *link;
struct alignas(16) Aligned { float v[3]; };
struct Config { int width = 640; int height{480}; bool verbose = false; };
struct Nothing {};
Body origin = {{1, 2, 3}, {}, {7}, "sun"};

Vec scaled(Vec v, float k) { v.x *= k; v.y *= k; v.z *= k; return v; }
Vec unit() { return {0, 0, 1}; }
Body moved(Body b) { b.position.x += 10; b.ids[2] = 5; return b; }

link insert(link root, int key) {
    if (!root) {
        root = (link)calloc(1, sizeof(node_t));
        root->key = key;
    } else if (key < root->key) root->left = insert(root->left, key);
    else root->right = insert(root->right, key);
    return root;
}
void walk(struct node *n) { if (n) { walk(n->left); printf("%d ", n->key); walk(n->right); free(n); } }

int main() {
    printf("%zu %zu %zu %zu %zu %zu\n", sizeof(Vec), sizeof(struct Padded), offsetof(Padded, count), sizeof(Body), sizeof(Aligned), sizeof(Nothing));
    Vec a = {1, 2, 3}, b = scaled(a, 2), c = {0};
    c = a; a.x = 9;
    printf("%g %g %g %g\n", a.x, b.z, c.x, unit().z);
    a = {a.y, a.x, 0};
    printf("%g %g\n", a.x, a.y);
    Body copy = moved(origin), all[2] = {origin, copy};
    strcpy(all[1].name, "earth");
    Body *p = all;
    (p + 1)->velocity = (Vec){4, 5, 6};
    printf("%g %g %d %d %s %s %g\n", origin.position.x, copy.position.x, copy.ids[1], all[1].ids[2], (*p).name, p[1].name, p[1].velocity.y);
    Vec named = {.x = 1, .z = 5};
    Config normal, wide{1920};
    printf("%g %g %d %d %d\n", named.y, named.z, normal.width, wide.width, wide.height);
    struct { int lo, hi; } range = {3, 8};
    auto [lo, hi] = range;
    printf("%d %g\n", hi - lo, (lo > hi ? a : b).y);
    link root = NULL;
    for (int i = 0; i < 9; i++) root = insert(root, i * 7 % 10);
    walk(root);
    puts("");
}
