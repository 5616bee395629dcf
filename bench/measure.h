#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "bench.h"

/* Runs the libraries' rounds in turn, and gives each one's median in nanoseconds for each affected
 * entity; zero where it does not take part. False, with a message, if a result is wrong. */
bool measure(setting s, const suite *workloads, double ns[MOST_LIBRARIES]);

double median(double *samples, size_t count);

#endif
