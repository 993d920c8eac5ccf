#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void reverse(char *s) {
	for (char *e = s + strlen(s) - 1; s < e; s++, e--) { char t = *s; *s = *e; *e = t; }
}

int main(int argc, char *argv[]) {
	char text[64] = "Hello" ", " "world";
	char small[] = {'a', 'b', '\0'};
	char grid[2][6] = {"one", "three"};
	printf("%d %d\n", argc, argv[argc] == NULL);
	printf("%zu %zu %zu %s %s\n", strlen(text), sizeof text, sizeof "abc", small, grid[1]);
	strcat(text, "!"); strncat(text, "???", 1);
	reverse(text);
	puts(text);
	for (char *c = text; *c; ++c) *c = isupper(*c) ? tolower(*c) : toupper(*c);
	printf("%s %s %s\n", text, strchr(text, ','), strstr(text, "RO"));
	printf("%d %d %d\n", strcmp("abc", "abd") < 0, strncmp("abc", "abd", 2), !memcmp(small, "ab", 3));
	printf("tab\t\"quote\" \\ \x41\102 %d %d %d\n", '\n', '\0', '\377');
	printf("%s\n", R"(raw \n "text")");
	char line[] = "12,-7,,3.5e2;end";
	for (char *t = strtok(line, ",;"); t != NULL; t = strtok(NULL, ",;"))
		printf("[%s %d %g]", t, atoi(t), atof(t));
	char *rest;
	long v = strtol("  0x1fz", &rest, 0);
	printf("\n%ld %s\n", v, rest);
	int day, used; char month[8]; float f; double d;
	int got = sscanf("17 May 2.5 -1e3", "%d %3s %f %lf%n", &day, month, &f, &d, &used);
	printf("%d: %d %s %g %g %d\n", got, day, month, f, d, used);
	int needed = snprintf(small, sizeof small, "%d", 12345);
	printf("%d %s\n", needed, small);
	strncpy(text, "xy", 5); memmove(text + 1, text, 3);
	printf("%s %d %d\n", text, !!isdigit('7'), !!isspace('x'));
	return EXIT_SUCCESS;
}
