/* All of Vela::vela: the one function that ties the app to the importers. */
#include <vela/app.h>
#include <vela/import.h>

vela_app *vela_app_create(const vela_app_desc *desc, vela_error *error)
{
    vela_app *app = vela_app_create_bare(desc, error);
    if (!app || vela_default_importers_register(vela_app_assets(app), error))
        return app;
    vela_app_destroy(app);
    return NULL;
}
