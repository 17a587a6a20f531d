/* Quiets the leaks of what SDL loads, so that LeakSanitizer can stay on for everything else. */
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
    return "leak:libdbus-1.so";
}
