set(sources check.c collapse.c damage.c detail.c drafts.c gallery.c poses.c refit.c seams.c sketch.c streams.c)
vela_extend_layer(assets SOURCES ${sources} SYSTEM meshoptimizer stdc++)

# Fusing a multiply and an add rounds differently, and cooked bytes must not depend on the machine.
set_source_files_properties(${sources} TARGET_DIRECTORY vela_assets
    PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
