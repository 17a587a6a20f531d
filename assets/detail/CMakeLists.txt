set(sources check.c detail.c drafts.c seams.c sift.c streams.c
            distant/collapse.c distant/distant.c distant/hull.c distant/refit.c
            judging/damage.c judging/gallery.c judging/poses.c judging/sketch.c
            judging/verdict.c)
vela_extend_layer(assets SOURCES ${sources} SYSTEM meshoptimizer stdc++)

# Fusing a multiply and an add rounds differently, and cooked bytes must not depend on the machine.
set_source_files_properties(${sources} TARGET_DIRECTORY vela_assets
    PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
