// ends: stopped
int main(int argc, char **) {
  for (unsigned i = 0; argc > 0; i++) {
  }
}
