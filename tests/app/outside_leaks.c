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
