#include <vela/app.h>

int main(void)
{
    vela_error error = {0};
    vela_app_desc desc = {.width = 64, .height = 64, .headless = true};
    vela_app *app = vela_app_create_bare(&desc, &error);
    bool ok = app && vela_app_step(app, NULL, NULL, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
