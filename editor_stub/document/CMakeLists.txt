vela_extend_layer(editor SOURCES conform.c document.c edits.c files.c history.c journal.c opening.c
                  project.c sheets.c tasks.c)
