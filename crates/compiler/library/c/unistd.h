// The parts of POSIX that programs use to wait, to time themselves and to read their options.
#pragma once

typedef int pid_t;
typedef unsigned useconds_t;
#define _SC_CLK_TCK 2
#define _SC_PAGESIZE 30
#define _SC_NPROCESSORS_ONLN 84
#define RUSAGE_SELF 0

__host__ unsigned sleep(unsigned seconds) { return __sleep(seconds), 0; }
__host__ int usleep(useconds_t microseconds) { return __sleep(microseconds * 1e-6), 0; }
__host__ void _exit(int code) { exit(code); }
__host__ pid_t getpid() { return 1000; }
__host__ int getpagesize() { return 4096; }
__host__ long sysconf(int name) { return name == _SC_CLK_TCK ? 100 : name == _SC_PAGESIZE ? 4096 : 1; }
__host__ int gethostname(char *name, size_t room) { return snprintf(name, room, "blockwave"), 0; }

struct tms { clock_t tms_utime, tms_stime, tms_cutime, tms_cstime; };
__host__ clock_t times(tms *used) {
  *used = tms{__nanoseconds() / 10000000, 0, 0, 0};
  return used->tms_utime;
}
struct rusage { timeval ru_utime, ru_stime; long ru_maxrss; };
__host__ int getrusage(int, rusage *used) {
  long microseconds = __nanoseconds() / 1000;
  *used = rusage{{microseconds / 1000000, microseconds % 1000000}, {0, 0}, 0};
  return 0;
}

char *optarg;
int optind = 1, opterr = 1, optopt, __letters_read;
// Options end at the first argument that is none, as POSIX has it.
__host__ int getopt(int argc, char *const *argv, const char *options) {
  if (optind >= argc || argv[optind][0] != '-' || !argv[optind][1]) return -1;
  if (strcmp(argv[optind], "--") == 0) return optind++, -1;
  char *rest = argv[optind] + ++__letters_read + 1;
  optopt = rest[-1];
  const char *option = optopt == ':' ? (char *)0 : strchr(options, optopt);
  bool takes_value = option && option[1] == ':';
  if (takes_value || !*rest) optind++, __letters_read = 0;
  bool complains = opterr && options[0] != ':';
  if (!option) {
    if (complains) fprintf(stderr, "%s: invalid option -- '%c'\n", argv[0], optopt);
    return '?';
  }
  optarg = takes_value && *rest ? rest : (char *)0;
  if (!takes_value || optarg || option[2] == ':') return optopt;
  if (optind < argc) return optarg = argv[optind++], optopt;
  if (complains) fprintf(stderr, "%s: option requires an argument -- '%c'\n", argv[0], optopt);
  return options[0] == ':' ? ':' : '?';
}

__unsupported__("Long options with getopt_long") struct option;
__unsupported__("Long options with getopt_long") void getopt_long(...);
__unsupported__("Starting other processes") void fork(...);
__unsupported__("POSIX's file calls") void open(...);
__unsupported__("POSIX's file calls") void read(...);
__unsupported__("POSIX's file calls") void write(...);
__unsupported__("POSIX's file calls") void access(...);
__unsupported__("POSIX's file calls") void mkdir(...);
__unsupported__("POSIX's file calls") struct stat;
