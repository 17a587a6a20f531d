/* Gives the chores their turns, and clears up after them. */
#include "tests/soak/soak.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

void check(world *w, bool ok)
{
    if (!ok)
        fail_msg("frame %u: %s", w->frame, w->error.message);
}

float any(world *w, float low, float high)
{
    return random_between(&w->random, low, high);
}

uint32_t any_count(world *w, uint32_t low, uint32_t high)
{
    return low + random_below(&w->random, high - low + 1);
}

vela_vec3 any_color(world *w)
{
    float red = any(w, 0, 1), green = any(w, 0, 1);
    return (vela_vec3){red, green, any(w, 0, 1)};
}

vela_vec3 any_place(world *w)
{
    vela_vec3 share = any_color(w);
    return (vela_vec3){8 * share.x - 4, 2 * share.y, 8 * share.z - 4};
}

vela_node add_node(world *w, const thing *t, vela_node_desc desc)
{
    desc.parent = desc.parent.id ? desc.parent : t->node;
    vela_node node = vela_node_create(w->scene, &desc, &w->error);
    check(w, node.id);
    return node;
}

static void complain(void *user, vela_log_level level, const char *message)
{
    world *w = user;
    if (level == VELA_LOG_INFO)
        return;
    w->complaints++;
    fprintf(stderr, "%s\n", message);
}

/* Of the system. What follows the world's folder is the asset's. */
static void file_path(const world *w, const chore *c, const thing *t, char path[PATH_SIZE])
{
    snprintf(path, PATH_SIZE, "%s/%u/%u.%s", w->folder, t->serial, t->serial, c->extension);
}

static void folder_path(const world *w, const thing *t, char path[PATH_SIZE])
{
    snprintf(path, PATH_SIZE, "%s/%u", w->folder, t->serial);
}

/* By renaming, so that no import meets half of it. */
static void write_file(world *w, const chore *c, const char *path)
{
    char draft[PATH_SIZE + 8];
    snprintf(draft, sizeof draft, "%s.draft", path);
    FILE *file = fopen(draft, "wb");
    assert_non_null(file);
    c->write(w, file);
    assert_int_equal(fclose(file) | rename(draft, path), 0);
}

static void begin(world *w, const chore *c, thing *t)
{
    *t = (thing){++w->serial};
    snprintf(t->name, sizeof t->name, "%s_%0*u", c->name, (int)any_count(w, 1, 40), t->serial);
    vela_uuid uuid = {random_bits(&w->random), t->serial};
    t->node = add_node(w, t, (vela_node_desc){t->name, .position = any_place(w), .uuid = uuid});
    if (c->extension) {
        char path[PATH_SIZE];
        folder_path(w, t, path);
        assert_int_equal(mkdir(path, 0700), 0);
        file_path(w, c, t, path);
        write_file(w, c, path);
        const char *asset = path + strlen(w->folder);
        t->file = w->desc.repeatable || any_count(w, 0, 1)
                      ? vela_asset_load(w->assets, asset, &w->error)
                      : vela_asset_request(w->assets, asset, 0, &w->error);
        check(w, t->file.id);
    }
    c->use(w, t);
}

static void rewrite(world *w, const chore *c, thing *t)
{
    char path[PATH_SIZE];
    file_path(w, c, t, path);
    check(w, vela_asset_wait(w->assets, t->file, &w->error));
    t->revision = vela_asset_revision(w->assets, t->file);
    write_file(w, c, path);
    if (w->desc.repeatable)
        check(w, vela_asset_reload(w->assets, t->file, &w->error) &&
                     vela_asset_wait(w->assets, t->file, &w->error));
}

/* Frames may outrun the watcher, which lets a file settle first. */
static void await_reload(world *w, const thing *t)
{
    for (int tries = 0; vela_asset_revision(w->assets, t->file) == t->revision; tries++) {
        if (tries == 60000)
            fail_msg("%s was never reloaded", t->name);
        usleep(1000);
        check(w, vela_assets_update(w->assets, &w->error));
    }
    check(w, vela_asset_wait(w->assets, t->file, &w->error));
    w->reloads++;
}

static void delete_file(const world *w, const chore *c, const thing *t)
{
    char path[PATH_SIZE];
    file_path(w, c, t, path);
    assert_int_equal(remove(path), 0);
    folder_path(w, t, path);
    assert_int_equal(remove(path), 0);
}

static void end(world *w, const thing *t)
{
    if (t->file.id) {
        await_reload(w, t);
        check(w, vela_asset_release(w->assets, t->file, &w->error));
    }
    if (t->canvas) {
        vela_app_renderer(w->app);
        vela_canvas_destroy(t->canvas);
    }
    vela_voice_stop(w->app, t->voice, 0.05f);
    check(w, vela_node_destroy(w->scene, t->node, &w->error));
    for (size_t i = 0; i < VELA_COUNT_OF(t->made); i++)
        check(w, !t->made[i].id || vela_asset_release(w->assets, t->made[i], &w->error));
}

/* A thing is begun, rewritten a turn later, and ended a turn before its file is deleted. */
static void take_turn(world *w, const chore *c, rota *r)
{
    uint32_t period = w->desc.hurried ? 1 : c->period;
    if (w->frame % period || (w->desc.only && strcmp(w->desc.only, c->name) != 0))
        return;
    uint32_t turn = r->turns++;
    thing *oldest = &r->things[turn % THINGS], *ending = &r->things[(turn + 1) % THINGS];
    thing *latest = &r->things[(turn + THINGS - 1) % THINGS];
    if (oldest->file.id)
        delete_file(w, c, oldest);
    if (ending->serial)
        end(w, ending);
    if (latest->file.id)
        rewrite(w, c, latest);
    begin(w, c, oldest);
}

static void for_each_chore(world *w, void (*visit)(world *, const chore *, rota *))
{
    const chore *const lists[] = {scene_chores, file_chores, picture_chores};
    size_t position = 0;
    for (size_t i = 0; i < VELA_COUNT_OF(lists); i++)
        for (const chore *c = lists[i]; c->name; c++) {
            assert_true(position < MOST_CHORES);
            visit(w, c, &w->rotas[position++]);
        }
}

void world_step(world *w)
{
    for_each_chore(w, take_turn);
    check(w, vela_app_step(w->app, NULL, NULL, &w->error));
    assert_int_equal(w->complaints, 0);
    w->frame++;
}

static void collide(const vela_frame *frame, void *user)
{
    (void)user;
    vela_collision_step(frame->scene, vela_app_jobs(frame->app), frame->dt, frame->error);
}

world *world_create(world_desc desc)
{
    world *w = calloc(1, sizeof *w);
    assert_non_null(w);
    *w = (world){desc, P_tmpdir "/vela-soak-XXXXXX", desc.seed};
    assert_non_null(mkdtemp(w->folder));
    vela_app_desc app = {.width = 48,
                         .height = 32,
                         .headless = true,
                         .frame_dt = 1.0f / 60,
                         .assets = w->folder,
                         .hot_reload = !desc.repeatable,
                         .workers = 2,
                         .allocator = gauged_allocator(),
                         .logger = {complain, w},
                         .shader_cache = "",
                         .fixed_update = collide};
    check(w, (w->app = vela_app_create(&app, &w->error)));
    w->scene = vela_app_scene(w->app);
    w->assets = vela_app_assets(w->app);
    check(w, (w->box = vela_mesh_box(w->assets, 0.5f, 0.5f, 0.5f, &w->error)).id);
#ifdef SOAK_HAS_SCRIPTS
    vela_scripts_desc scripts = {w->app, .allocator = app.allocator, .logger = app.logger};
    check(w, (w->scripts = vela_scripts_create(&scripts, &w->error)));
#endif
    if (desc.repeatable)
        vela_assets_set_budget(w->assets, INFINITY);

    /* Software OpenGL takes most of the time, so it is given little to do. */
    vela_view *view = vela_app_view(w->app);
    view->complete = desc.repeatable;
    view->samples = 1;
    view->no_default_sun = true;
    view->ambient = (vela_optional_color){true, {0.5f, 0.5f, 0.5f}};
    view->background = (vela_optional_color){true, any_color(w)};
    add_node(w, &(thing){0}, (vela_node_desc){.position = {0, 1, 9}, .camera = &(vela_camera){0}});
    return w;
}

static void delete_files(world *w, const chore *c, rota *r)
{
    for (size_t i = 0; i < THINGS; i++)
        if (r->things[i].file.id)
            delete_file(w, c, &r->things[i]);
}

/* All is left for the app to free, with some of it still loading. */
void world_destroy(world *w)
{
    vela_app_destroy(w->app);
    for_each_chore(w, delete_files);
    assert_int_equal(remove(w->folder), 0);
    free(w);
}
