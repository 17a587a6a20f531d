/* The one function that ties the host to the bundler, so that a shipped game links none of that. */
#include "script/host/host.h"

vela_scripts *vela_scripts_create(const vela_scripts_desc *desc, vela_error *error)
{
    vela_scripts *scripts = vela_scripts_create_bare(desc, error);
    if (!scripts || vela_script_importer_register(scripts->assets, error))
        return scripts;
    vela_scripts_destroy(scripts);
    return NULL;
}
