#include "measure.h"

#include "shoal/world.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_UP = 2, FEWEST_ROUNDS = 7, MOST_ROUNDS = 61, TIMED_FROM = 1000 /* Entities. */ };

/* Rounds go on for this long, within those bounds. */
#define PATIENCE_NS 2000000000U

void *allocate_or_exit(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    if (block)
        return block;
    fputs("shoal-bench: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static int compare_samples(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_samples);
    return samples[count / 2];
}

static bool check_tally(const char *name, tally got, tally wanted) {
    if (got.entities == wanted.entities && got.lives == wanted.lives && got.marks == wanted.marks &&
        fabs(got.x - wanted.x) < 0.25)
        return true;
    fprintf(stderr,
            "shoal-bench: %s is wrong: %.0f entities, x %.1f, %.0f lives, %.0f marks; not %.0f, "
            "%.1f, %.0f, %.0f\n",
            name, (double)got.entities, got.x, (double)got.lives, (double)got.marks,
            (double)wanted.entities, wanted.x, (double)wanted.lives, (double)wanted.marks);
    return false;
}

static uint32_t *shuffled_numbers(uint32_t count) {
    uint32_t *numbers = allocate_or_exit(count, sizeof *numbers);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = (uint32_t)((uint64_t)scramble(i, 77) * (i + 1) >> 32);
        numbers[i] = numbers[other];
        numbers[other] = i;
    }
    return numbers;
}

bool measure(setting s, const suite *workloads, double ns[MOST_LIBRARIES]) {
    const library *const *libraries = workloads->libraries;
    uint32_t *shuffled = shuffled_numbers(s.entities), round = 0;
    uint32_t most = s.entities < TIMED_FROM ? FEWEST_ROUNDS : MOST_ROUNDS;
    s.shuffled = shuffled;
    void *states[MOST_LIBRARIES];
    size_t running[MOST_LIBRARIES], count = 0;
    double samples[MOST_LIBRARIES][WARM_UP + MOST_ROUNDS] = {{0}}, affected;
    for (size_t i = 0; i < MOST_LIBRARIES; i++) {
        states[i] = libraries[i] ? libraries[i]->open(&s) : NULL;
        if (states[i])
            running[count++] = i;
    }
    bool right = true;
    tally wanted = {0};
    for (uint64_t deadline = shoal_clock_ns() + PATIENCE_NS; right && round < WARM_UP + most;
         round++) {
        if (round >= WARM_UP + FEWEST_ROUNDS && shoal_clock_ns() > deadline)
            break;
        wanted = workloads->expect(&s, round, wanted, &affected);
        /* The library that runs first finds memory idle and is a few percent slower, so each takes
         * its turn at being first. */
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = running[(round + turn) % count];
            libraries[i]->prepare(states[i], round);
            uint64_t start = shoal_clock_ns();
            libraries[i]->run(states[i], round);
            samples[i][round] = (double)(shoal_clock_ns() - start) / affected;
            right &= check_tally(libraries[i]->name, libraries[i]->count(states[i]), wanted);
        }
    }
    for (size_t i = 0; i < MOST_LIBRARIES; i++) {
        ns[i] = right ? median(samples[i] + WARM_UP, round - WARM_UP) : 0;
        if (states[i])
            libraries[i]->close(states[i]);
    }
    free(shuffled);
    return right;
}
