/* Public models and generators, which are not part of the project. They are in the folder that
 * $VELA_CORPUS names, or else in ../shared/corpus. */
#ifndef VELA_BENCH_CORPUS_H
#define VELA_BENCH_CORPUS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct bench_path {
    char text[1024];
} bench_path;

/* False, saying so on stderr, if it is missing. */
bool bench_corpus_file(const char *name, bench_path *path);

/* Runs make_city.py into a new temporary folder. False if it is missing, and exits if it fails. */
bool bench_make_city(uint32_t prims, const char *options, bench_path *folder);
void bench_remove_city(const bench_path *folder);

#endif
