vela_extend_layer(assets
    SOURCES composer.c form.c list.c share.c sources.c stack.c
            sites/build.c sites/classes.c sites/faults.c sites/links.c sites/mapping.c
            sites/strength.c sites/tree.c sites/variants.c
            stage/answers.c stage/edit.c stage/prims.c stage/stage.c stage/transform.c
            stage/tree.c stage/update.c stage/values.c)
