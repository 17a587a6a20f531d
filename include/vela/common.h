/* What every public header needs. */
#ifndef VELA_COMMON_H
#define VELA_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VELA_VERSION "0.1.0" /* Major, minor and patch. */

/* These enclose a header, so that C++ links to it as C. */
#ifdef __cplusplus
#define VELA_BEGIN_DECLARATIONS extern "C" {
#define VELA_END_DECLARATIONS }
#else
#define VELA_BEGIN_DECLARATIONS
#define VELA_END_DECLARATIONS
#endif

/* Has the compiler check a function's arguments as it does printf's. */
#ifdef __GNUC__
#define VELA_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define VELA_PRINTF(format_at, first_at)
#endif

#endif
