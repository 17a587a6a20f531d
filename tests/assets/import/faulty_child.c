/* Stands in for vela-convert, and goes wrong in the way that the model's name says. */
#include "assets/import/child/protocol.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void say(uint32_t kind, uint32_t size, const char *text)
{
    fwrite(&(vela_message){kind, size}, sizeof(vela_message), 1, stdout);
    fputs(text, stdout);
    fflush(stdout);
}

int main(int count, char **arguments)
{
    const char *name = arguments[count - 1];
    if (strstr(name, "crash")) { /* While the parent is still writing. */
        say(VELA_MESSAGE_MODEL, 0, "");
        getchar();
        raise(SIGKILL);
    }
    if (strstr(name, "quit")) {
        fputs("a library is missing\n", stderr);
        return 127;
    }
    if (strstr(name, "greedy")) {
        static char hoard[96 << 20];
        for (size_t i = 0; i < sizeof hoard; i += 1024)
            ((volatile char *)hoard)[i] = 1;
    }
    if (strstr(name, "babble"))
        say(99, 0, "");
    if (strstr(name, "huge"))
        say(VELA_MESSAGE_RESULT, UINT32_MAX, "");
    if (strstr(name, "lie")) {
        const char *json = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":3}]}";
        say(VELA_MESSAGE_RESULT, (uint32_t)strlen(json), json);
    }
    pause();
}
