#include "base/containers/text.h"
#include "jobs/pool/pool.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

void vela_trace_free(vela_trace *trace)
{
    vela_array_free(&trace->names.allocator, &trace->spans);
    vela_array_free(&trace->names.allocator, &trace->threads);
    vela_arena_free(&trace->names);
}

void vela_trace_begin(vela_jobs *jobs)
{
    vela_trace *trace = &jobs->trace;
    uv_mutex_lock(&trace->lock);
    vela_arena_reset(&trace->names);
    trace->spans.count = trace->threads.count = 0;
    trace->loss = VELA_OK;
    trace->start = uv_hrtime();
    jobs->tracing = true;
    uv_mutex_unlock(&trace->lock);
}

void vela_trace_end(vela_jobs *jobs)
{
    jobs->tracing = false;
}

static const char *keep_name(vela_trace *trace, const char *name)
{
    return vela_arena_copy_text(&trace->names, name, strlen(name));
}

static bool number_this_thread(vela_jobs *jobs, uint32_t *number)
{
    vela_trace *trace = &jobs->trace;
    for (*number = 0; *number < trace->threads.count; ++*number)
        if (vela_is_this_thread(trace->threads.items[*number].id))
            return true;
    const char *name = uv_key_get(&jobs->thread_name);
    vela_traced_thread thread = {uv_thread_self(), keep_name(trace, name ? name : "caller")};
    return thread.name && vela_array_push(&jobs->allocator, &trace->threads, thread);
}

static vela_error_code record(vela_jobs *jobs, vela_span span, uint64_t end)
{
    vela_trace *trace = &jobs->trace;
    if (trace->spans.count == VELA_MAX_TRACE_SPANS)
        return VELA_ERROR_LIMIT;
    vela_traced_span kept = {keep_name(trace, span.name), VELA_MAX(span.start, trace->start), end};
    bool recorded = kept.name && number_this_thread(jobs, &kept.thread) &&
                    vela_array_push(&jobs->allocator, &trace->spans, kept);
    return recorded ? VELA_OK : VELA_ERROR_MEMORY;
}

vela_span vela_span_begin(vela_jobs *jobs, const char *name)
{
    if (!jobs || !atomic_load_explicit(&jobs->tracing, memory_order_relaxed))
        return (vela_span){0};
    return (vela_span){jobs, name && *name ? name : "unnamed", uv_hrtime()};
}

double vela_span_end(vela_span span)
{
    if (!span.jobs)
        return 0;
    uint64_t end = uv_hrtime();
    vela_trace *trace = &span.jobs->trace;
    uv_mutex_lock(&trace->lock);
    if (!trace->loss && end >= trace->start)
        trace->loss = record(span.jobs, span, end);
    uv_mutex_unlock(&trace->lock);
    return (double)(end - span.start) * 1e-9;
}

static void write_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (int length; *text; text += VELA_MAX(length, 1)) {
        length = vela_character_length(text);
        if (!length || (unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            fprintf(file, "\\u%04x", length ? (unsigned)*text : 0xfffd);
        else
            fwrite(text, 1, (size_t)length, file);
    }
    fputc('"', file);
}

/* By integers, since the locale may write a comma for the decimal point. */
static void write_microseconds(FILE *file, const char *key, uint64_t nanoseconds)
{
    fprintf(file, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, nanoseconds / 1000, nanoseconds % 1000);
}

static bool write_events(const vela_trace *trace, FILE *file, vela_error *error)
{
    fputs("{\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"Vela\"}}",
          file);
    for (uint32_t i = 0; i < trace->threads.count; i++) {
        fprintf(file, ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"name\":\"thread_name\"", i + 1);
        fputs(",\"args\":{\"name\":", file);
        write_string(file, trace->threads.items[i].name);
        fputs("}}", file);
    }
    for (uint32_t i = 0; i < trace->spans.count; i++) {
        const vela_traced_span *span = &trace->spans.items[i];
        fprintf(file, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"name\":", span->thread + 1);
        write_string(file, span->name);
        write_microseconds(file, "ts", span->start - trace->start);
        write_microseconds(file, "dur", span->end - span->start);
        fputc('}', file);
    }
    fputs("\n]}\n", file);
    return (fflush(file) == 0 && !ferror(file)) ||
           vela_fail_system(error, uv_translate_sys_error(errno), "cannot write the trace");
}

bool vela_trace_write(vela_jobs *jobs, FILE *file, vela_error *error)
{
    if (!file)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "there is no file to write the trace to");
    vela_trace *trace = &jobs->trace;
    uv_mutex_lock(&trace->lock);
    bool written =
        trace->loss ? vela_fail(error, trace->loss, "the trace has no room for more than %u spans",
                                trace->spans.count)
                    : write_events(trace, file, error);
    uv_mutex_unlock(&trace->lock);
    return written;
}
