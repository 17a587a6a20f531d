/* Software OpenGL gives zeroes, or keeps what was there, where the specification leaves contents
 * undefined. Real devices do not, so the tests' loader fills such memory with rubbish. */
#ifndef VELA_TESTS_UNDEFINED_H
#define VELA_TESTS_UNDEFINED_H

void *load_strict_function(const char *name);

#endif
