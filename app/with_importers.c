/* All of Vela::vela: the one function that ties the app to the importers. */
#include <vela/import.h>

#include "app/app.h"

vela_app *vela_app_create(const vela_app_desc *desc, vela_error *error)
{
    vela_app *app = vela_app_create_bare(desc, error);
    if (!app)
        return NULL;
    app->write_png = vela_texture_write_png;
    if (vela_default_importers_register(vela_app_assets(app), error))
        return app;
    vela_app_destroy(app);
    return NULL;
}
