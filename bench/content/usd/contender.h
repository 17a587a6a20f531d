/* A contender is run as `PROGRAM compose|parse FILE`, on one thread, and ends with this call. */
#ifndef VELA_BENCH_CONTENT_USD_CONTENDER_H
#define VELA_BENCH_CONTENT_USD_CONTENDER_H

#include "bench/harness/harness.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Prints milliseconds, the process's peak MB and the checksum. Freeing is not measured. */
static inline void contender_finish(double seconds, double checksum)
{
    char line[256];
    double kibibytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %lf", &kibibytes);
    printf("%.17g %.17g %.17g\n", seconds * 1e3, kibibytes * 1024 / 1e6, checksum);
    _exit(fflush(stdout) != 0);
}

#endif
