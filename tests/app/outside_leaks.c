/* Quiets the leaks of SDL and JavaScriptCore, so that LeakSanitizer can stay on for everything
 * else. */
#include <dlfcn.h>

/* What an OpenGL driver keeps in its globals would look leaked once it had been unloaded. */
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

const char *__lsan_default_suppressions(void);

const char *__lsan_default_suppressions(void)
{
    /* JavaScriptCore never frees its tables of names and options. */
    return "leak:libdbus-1.so\nleak:libjavascriptcoregtk";
}

const char *__asan_default_options(void);

/* The sanitizer guesses the size of a loaded library's thread-local block from its address, and
 * the leak check crashes in the runs in which that guess is wrong. */
const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
