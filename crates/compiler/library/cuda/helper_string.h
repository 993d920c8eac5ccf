// A stand-in for the header of NVIDIA's samples that reads options of the form -name=value.
#pragma once

#define EXIT_WAIVED 2

// What follows the option's name, or null if it isn't given.
__host__ const char *__find_option(int argc, const char **argv, const char *name) {
  for (int i = argc - 1; i > 0; i--) {
    const char *option = argv[i] + strspn(argv[i], "-");
    size_t length = strcspn(option, "=");
    if (length == strlen(name) && strncasecmp(option, name, length) == 0) return option + length + (option[length] == '=');
  }
  return 0;
}
__host__ bool checkCmdLineFlag(int argc, const char **argv, const char *name) { return __find_option(argc, argv, name) != 0; }
__host__ int getCmdLineArgumentInt(int argc, const char **argv, const char *name) {
  const char *value = __find_option(argc, argv, name);
  return value ? atoi(value) : 0;
}
__host__ float getCmdLineArgumentFloat(int argc, const char **argv, const char *name) {
  const char *value = __find_option(argc, argv, name);
  return value ? (float)atof(value) : 0.0f;
}
__host__ bool getCmdLineArgumentString(int argc, const char **argv, const char *name, char **value) {
  return (*value = (char *)__find_option(argc, argv, name)) != 0;
}
// There are no folders to search.
__host__ char *sdkFindFilePath(const char *name, const char *) { return strdup(name); }
