// time.h and sys/time.h. Every clock shows simulated time, so a program always prints the same.
#pragma once

typedef long time_t, clock_t, suseconds_t;
typedef int clockid_t;
struct timespec { time_t tv_sec; long tv_nsec; };
struct timeval { time_t tv_sec; suseconds_t tv_usec; };
struct timezone { int tz_minuteswest, tz_dsttime; };
struct tm { int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst; };

#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define TIME_UTC 1

// Since the program's start.
__host__ __native__ long __nanoseconds();
__host__ __native__ void __sleep(double seconds);
__device__ __native__ long long clock64();

// Every program starts as the year 2025 does.
constexpr time_t __START_OF_RUN = 1735689600;

__host__ int clock_gettime(clockid_t clock, timespec *now) {
  long since_start = __nanoseconds();
  now->tv_sec = since_start / 1000000000 + (clock == CLOCK_REALTIME ? __START_OF_RUN : 0);
  now->tv_nsec = since_start % 1000000000;
  return 0;
}
__host__ int clock_getres(clockid_t, timespec *step) { return step->tv_sec = 0, step->tv_nsec = 1, 0; }
__host__ int timespec_get(timespec *now, int base) { return clock_gettime(CLOCK_REALTIME, now), base; }
__host__ int gettimeofday(timeval *now, void *) {
  long since_start = __nanoseconds() / 1000;
  now->tv_sec = since_start / 1000000 + __START_OF_RUN;
  now->tv_usec = since_start % 1000000;
  return 0;
}
__host__ void timersub(const timeval *late, const timeval *early, timeval *span) {
  long between = (late->tv_sec - early->tv_sec) * 1000000 + late->tv_usec - early->tv_usec;
  span->tv_sec = between / 1000000;
  span->tv_usec = between % 1000000;
}
__host__ time_t time(time_t *copy) {
  time_t now = __nanoseconds() / 1000000000 + __START_OF_RUN;
  if (copy) *copy = now;
  return now;
}
clock_t clock() {
  if (__is_device()) return (clock_t)(unsigned)clock64();
  else return __nanoseconds() / 1000;
}
__host__ double difftime(time_t late, time_t early) { return (double)(late - early); }
__host__ int nanosleep(const timespec *span, timespec *) { return __sleep(span->tv_sec + span->tv_nsec * 1e-9), 0; }

__host__ int __days_of_month(int month, int year) {
  bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return month == 1 ? 28 + is_leap : 31 - month % 7 % 2;
}
tm __date;
__host__ tm *gmtime(const time_t *when) {
  int second = (int)(*when % 86400), days = (int)(*when / 86400);
  int day = days, month = 0, year = 1970, day_of_year = 0;
  for (int length; day >= (length = __days_of_month(month, year)); day -= length) {
    day_of_year += length;
    if (++month == 12) month = 0, day_of_year = 0, year++;
  }
  __date = tm{second % 60, second / 60 % 60, second / 3600, day + 1, month, year - 1900, (days + 4) % 7, day_of_year + day, 0};
  return &__date;
}
__host__ tm *localtime(const time_t *when) { return gmtime(when); }
char __date_text[64];
__host__ char *asctime(const tm *date) {
  const char *days = "SunMonTueWedThuFriSat", *months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  sprintf(__date_text, "%.3s %.3s%3d %02d:%02d:%02d %d\n", days + 3 * date->tm_wday, months + 3 * date->tm_mon,
          date->tm_mday, date->tm_hour, date->tm_min, date->tm_sec, date->tm_year + 1900);
  return __date_text;
}
__host__ char *ctime(const time_t *when) { return asctime(gmtime(when)); }

__unsupported__("Formatting dates with strftime") void strftime(...);
__unsupported__("Converting dates with mktime") void mktime(...);
