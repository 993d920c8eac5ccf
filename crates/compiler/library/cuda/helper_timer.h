// A stand-in for the stopwatch of NVIDIA's samples. Its times are in milliseconds.
#pragma once

struct __host__ StopWatchInterface {
  long __started = 0, __total = 0;
  int __laps = 0;
  bool __is_running = false;
  void start() { __started = __nanoseconds(), __is_running = true; }
  void stop() { __total += __nanoseconds() - __started, __is_running = false, __laps++; }
  void reset() { __started = __nanoseconds(), __total = 0, __laps = 0; }
  float getTime() { return (float)((__total + (__is_running ? __nanoseconds() - __started : 0)) * 1e-6); }
  float getAverageTime() { return __laps ? (float)(__total * 1e-6 / __laps) : 0.0f; }
};

__host__ bool sdkCreateTimer(StopWatchInterface **timer) { return *timer = new StopWatchInterface(), true; }
__host__ bool sdkDeleteTimer(StopWatchInterface **timer) {
  delete *timer;
  *timer = 0;
  return true;
}
__host__ bool sdkStartTimer(StopWatchInterface **timer) { return *timer ? (*timer)->start() : (void)0, true; }
__host__ bool sdkStopTimer(StopWatchInterface **timer) { return *timer ? (*timer)->stop() : (void)0, true; }
__host__ bool sdkResetTimer(StopWatchInterface **timer) { return *timer ? (*timer)->reset() : (void)0, true; }
__host__ float sdkGetTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getTime() : 0.0f; }
__host__ float sdkGetAverageTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getAverageTime() : 0.0f; }
