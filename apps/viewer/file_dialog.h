/* Asks for a file to open or to save, inside the window. */
#ifndef VIEWER_FILE_DIALOG_H
#define VIEWER_FILE_DIALOG_H

#include "params.h"

typedef struct file_request {
    const char *title;
    uint32_t uses; /* PEN_FILES_*: the library's formats that are listed */
    /* More of them, up to a NULL; may be NULL. A saved name without one gets the first. */
    const char *const *extensions;
    const char *suggested_name; /* NULL asks for a file that exists */
    void (*chosen)(void *user, const char *path);
    void *user;
} file_request;

typedef struct folder_entry {
    char *name;
    bool is_folder;
} folder_entry;

/* Closed when zeroed. It remembers its folder from one request to the next. */
typedef struct file_dialog {
    file_request request;
    bool open, wants_focus;
    char folder[PARAM_TEXT_MAX], name[PARAM_TEXT_MAX];
    char may_replace[PARAM_TEXT_MAX]; /* the name that the user has been warned about */
    char problem[PARAM_TEXT_MAX];
    APP_LIST(folder_entry) entries;
    bool submit; /* set by a double click */
} file_dialog;

void file_dialog_open(file_dialog *dialog, const file_request *request);
/* The next request starts in this file's folder. */
void file_dialog_start_beside(file_dialog *dialog, const char *path);
/* Whether the library reads files of such a name for these PEN_FILES_* uses. */
bool file_has_use(const char *path, uint32_t uses);
/* Call in every frame of the interface. */
void file_dialog_show(file_dialog *dialog);
void file_dialog_close(file_dialog *dialog);

#endif
