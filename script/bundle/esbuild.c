/* Runs esbuild, and turns its first complaint into an error. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "script/bundle/bundle.h"

#define MILLISECONDS 60000

typedef struct child {
    uv_loop_t loop;
    uv_process_t process;
    uv_timer_t timer;
    bool has_failed;
} child;

static void on_end(uv_process_t *process, int64_t status, int signal)
{
    child *self = process->loop->data;
    self->has_failed = status || signal;
    uv_timer_stop(&self->timer);
}

static void on_timeout(uv_timer_t *timer)
{
    uv_process_kill(&((child *)timer->loop->data)->process, SIGKILL);
}

static int spawn(child *self, uv_process_options_t *options)
{
    int status = uv_loop_init(&self->loop);
    if (status)
        return status;
    self->loop.data = self;
    uv_timer_init(&self->loop, &self->timer);
    status = uv_spawn(&self->loop, &self->process, options);
    if (!status) {
        uv_timer_start(&self->timer, on_timeout, MILLISECONDS, 0);
        uv_run(&self->loop, UV_RUN_DEFAULT);
    }
    uv_close((uv_handle_t *)&self->process, NULL);
    uv_close((uv_handle_t *)&self->timer, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    return status;
}

/* So that the script is tried again when a file that it could not find appears. */
static void watch_missing(const script_bundle *bundle, const char *importer, const char *message)
{
    static const char *const endings[] = {"", ".ts", ".tsx", ".js", ".jsx", ".json", "/index.ts"};
    static const char start[] = "Could not resolve \".";
    if (strncmp(message, start, strlen(start)) != 0)
        return;
    const char *wanted = message + strlen(start) - 1, *slash = strrchr(importer, '/');
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        bundle_path path;
        snprintf(path.text, sizeof path.text, "./%.*s%.*s%s",
                 slash ? (int)(slash - importer + 1) : 0, importer, (int)strcspn(wanted, "\""),
                 wanted, endings[i]);
        vela_import_read(bundle->import, path.text, NULL);
    }
}

/* The log reads "[ERROR] MESSAGE", an empty line, then "    FILE:LINE:COLUMN:". */
static bool fail_as_logged(const script_bundle *bundle, char *log, vela_error *error)
{
    char *message = strstr(log, "[ERROR] ");
    if (!message)
        return vela_error_set(error, VELA_ERROR_IO, "esbuild failed, or took over a minute: %s",
                              log);
    message += strlen("[ERROR] ");
    char *end = message + strcspn(message, "\n");
    char *file = strncmp(end, "\n\n    ", 6) == 0 ? end + 6 : NULL;
    *end = 0;
    unsigned long numbers[3] = {0}; /* After each of the last three colons. */
    if (file)
        file[strcspn(file, "\n")] = 0;
    for (int i = 2; file && i >= 0; i--) {
        char *colon = strrchr(file, ':');
        numbers[i] = colon ? strtoul(colon + 1, NULL, 10) : 0;
        if (colon)
            *colon = 0;
        else
            file = NULL;
    }
    if (!file)
        return vela_error_set(error, VELA_ERROR_FORMAT, "%s", message);
    /* First, since a message may quote the file. */
    if (!vela_bundle_admit(bundle, file, error))
        return false;
    watch_missing(bundle, file, message);
    bool is_package = strstr(message, "Could not resolve \"") == message && !strstr(message, "\".");
    return vela_error_set(
        error, VELA_ERROR_FORMAT, "%s:%lu:%lu: %s%s", file, numbers[0], numbers[1] + 1, message,
        is_package ? ". Scripts have only \"vela\" and what npm has installed" : "");
}

bool vela_bundle_run(const script_bundle *bundle, vela_error *error)
{
    char entry[BUNDLE_PATH_SIZE], texts[5][BUNDLE_PATH_SIZE + 32];
    const char *work = bundle->work.text, *search = getenv("PATH");
    snprintf(entry, sizeof entry, "./%s", bundle->name);
    snprintf(texts[0], sizeof texts[0], "--outfile=%s/out.js", work);
    snprintf(texts[1], sizeof texts[1], "--metafile=%s/inputs.json", work);
    snprintf(texts[2], sizeof texts[2], "--tsconfig=%s/tsconfig.json", work);
    snprintf(texts[3], sizeof texts[3], "NODE_PATH=%s", work);
    snprintf(texts[4], sizeof texts[4], "PATH=%s", search ? search : "/usr/bin");
    /* Minifying white space drops the comments that name the working folder, which differs. */
    char *arguments[] = {"esbuild",
                         entry,
                         texts[0],
                         texts[1],
                         texts[2],
                         "--bundle",
                         "--format=cjs",
                         "--platform=neutral",
                         "--main-fields=module,main",
                         "--target=es2022",
                         "--jsx=automatic",
                         "--define:process.env.NODE_ENV=\"production\"",
                         "--external:vela:host",
                         "--sourcemap=external",
                         "--sources-content=false",
                         "--minify-whitespace",
                         "--log-level=error",
                         "--color=false",
                         NULL};
    char *environment[] = {texts[3], texts[4], NULL};

    bundle_path path;
    FILE *log = vela_bundle_join(&path, work, "log", error) ? fopen(path.text, "we") : NULL;
    if (!log)
        return vela_error_set(error, VELA_ERROR_IO, "%s cannot be written", path.text);
    uv_stdio_container_t streams[] = {
        {UV_IGNORE}, {UV_IGNORE}, {UV_INHERIT_FD, .data.fd = fileno(log)}};
    child self = {0};
    int status = spawn(&self, &(uv_process_options_t){on_end, arguments[0], arguments, environment,
                                                      bundle->folder.text, .stdio_count = 3,
                                                      .stdio = streams});
    fclose(log);
    if (status)
        return vela_error_set(error, VELA_ERROR_UNSUPPORTED,
                              "scripts are bundled by esbuild, which cannot be run (%s). Install "
                              "it, or load a cooked pack",
                              uv_strerror(status));
    if (!self.has_failed)
        return true;
    char *text = vela_bundle_read(bundle, "log", error);
    if (text)
        fail_as_logged(bundle, text, error);
    free(text);
    return false;
}
