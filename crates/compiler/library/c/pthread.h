// Host threads, each of which runs to its end as it is created. That is one of the orders in which
// a real computer may run threads that don't wait for one another.
#pragma once

typedef unsigned long pthread_t;
struct pthread_attr_t { int __unused; };
struct pthread_mutex_t { int __unused; };
#define PTHREAD_MUTEX_INITIALIZER {0}

// A thread's id is its result, since that is all that is left of it.
__host__ int pthread_create(pthread_t *thread, const pthread_attr_t *, void *(*work)(void *), void *argument) {
  __note("Host threads run one after another here: each runs to its end when it is created.");
  *thread = (pthread_t)work(argument);
  return 0;
}
__host__ int pthread_join(pthread_t thread, void **result) {
  if (result) *result = (void *)thread;
  return 0;
}
__host__ int pthread_cancel(pthread_t) { return 0; }
__host__ int pthread_detach(pthread_t) { return 0; }
__host__ int pthread_attr_init(pthread_attr_t *) { return 0; }
__host__ int pthread_attr_destroy(pthread_attr_t *) { return 0; }
__host__ int pthread_mutex_init(pthread_mutex_t *, const void *) { return 0; }
__host__ int pthread_mutex_lock(pthread_mutex_t *) { return 0; }
__host__ int pthread_mutex_unlock(pthread_mutex_t *) { return 0; }
__host__ int pthread_mutex_destroy(pthread_mutex_t *) { return 0; }

__unsupported__("Host threads that wait for one another") struct pthread_cond_t;
__unsupported__("Host threads that wait for one another") struct pthread_barrier_t;
__unsupported__("Ending a host thread early") void pthread_exit(...);
