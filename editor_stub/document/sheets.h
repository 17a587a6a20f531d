/* Sheets: text files that are edited beside the scene's layers, as shader and trigger graphs are.
 *
 * A sheet is open until the scene is closed. It shares the scene's journal, counts in `is_edited`
 * and `outdated`, and is saved, reloaded and kept by its path as a layer is. The scene's assets
 * read its unsaved text in place of the file. Each has a history of its own, and may be edited
 * while the scene plays. Threads and the life of text are as in document.h. */
#ifndef VELA_EDITOR_DOCUMENT_SHEETS_H
#define VELA_EDITOR_DOCUMENT_SHEETS_H

#include "editor_stub/document/document.h"

#define VELA_MOST_SHEET_BYTES (1 << 20)

typedef struct vela_sheet_status {
    const char *path; /* NULL if there is no such sheet. */
    const char *text; /* A zero follows it. */
    size_t size;
    uint64_t revision; /* Never the same for two texts, even of different sheets. */
    bool is_edited;
    const char *file; /* Its path in the operating system. */
} vela_sheet_status;

vela_sheet_status vela_document_sheet(const vela_document *document, const char *path);
vela_sheet_status vela_document_sheet_at(const vela_document *document, uint32_t position);

/* Does nothing if it is open. Fails without a scene, and on a file that cannot be read. */
bool vela_document_open_sheet(vela_document *document, const char *path, vela_error *error);
/* Writes a new file, and opens it. Fails if there is one. */
bool vela_document_create_sheet(vela_document *document, const char *path, const char *text,
                                vela_error *error);
/* Drops its unsaved edits, and its history. */
void vela_document_close_sheet(vela_document *document, const char *path);

/* Gives it a copy of a text, as one step or as part of a gesture, and gives it the focus. `label`
 * is borrowed for good. */
bool vela_document_write_sheet(vela_document *document, const char *path, const char *text,
                               size_t size, const char *label, vela_error *error);
/* Undoing, redoing, and saving with no path are for the sheet that has the focus. NULL, or an edit
 * of a layer, gives that back to the scene. */
void vela_document_focus(vela_document *document, const char *path);

#endif
