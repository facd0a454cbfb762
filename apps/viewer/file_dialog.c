#include "file_dialog.h"
#include "ui/ui.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void clear_entries(file_dialog *dialog) {
    while (dialog->entries.count)
        free(dialog->entries.items[--dialog->entries.count].name);
}

bool file_has_use(const char *path, uint32_t uses) {
    const char *extension;
    for (uint32_t i = 0; (extension = pen_file_extension(uses, i)); i++)
        if (app_has_extension(path, extension))
            return true;
    return false;
}

static bool is_wanted(const file_dialog *dialog, const char *name) {
    for (const char *const *extension = dialog->request.extensions; extension && *extension;
         extension++)
        if (app_has_extension(name, *extension))
            return true;
    return file_has_use(name, dialog->request.uses);
}

static int folders_first(const void *any_a, const void *any_b) {
    const folder_entry *a = any_a, *b = any_b;
    return a->is_folder != b->is_folder ? b->is_folder - a->is_folder
                                        : strcasecmp(a->name, b->name);
}

static void add_entry(file_dialog *dialog, DIR *folder, const char *name) {
    struct stat status;
    if ((name[0] == '.' && strcmp(name, "..") != 0) || fstatat(dirfd(folder), name, &status, 0))
        return;
    folder_entry entry = {.is_folder = S_ISDIR(status.st_mode)};
    app_error error;
    if ((entry.is_folder || is_wanted(dialog, name)) && (entry.name = strdup(name)) &&
        !APP_PUSH(dialog->entries, &error, entry))
        free(entry.name);
}

static void enter_folder(file_dialog *dialog, const char *path) {
    char *resolved = realpath(path, NULL);
    DIR *folder = resolved ? opendir(resolved) : NULL;
    if (folder) {
        snprintf(dialog->folder, sizeof dialog->folder, "%s", resolved);
        clear_entries(dialog);
        for (const struct dirent *entry; (entry = readdir(folder));)
            add_entry(dialog, folder, entry->d_name);
        closedir(folder);
        if (dialog->entries.count)
            qsort(dialog->entries.items, dialog->entries.count, sizeof(folder_entry),
                  folders_first);
    } else {
        snprintf(dialog->problem, sizeof dialog->problem, "%.800s: %s", path, strerror(errno));
    }
    free(resolved);
    const char *name = dialog->request.suggested_name;
    snprintf(dialog->name, sizeof dialog->name, "%s", name ? name : "");
    dialog->may_replace[0] = 0;
    dialog->wants_focus = true;
}

void file_dialog_open(file_dialog *dialog, const file_request *request) {
    dialog->request = *request;
    dialog->open = true;
    dialog->problem[0] = 0;
    enter_folder(dialog, dialog->folder[0] ? dialog->folder : ".");
}

void file_dialog_start_beside(file_dialog *dialog, const char *path) {
    const char *slash = strrchr(path, '/');
    snprintf(dialog->folder, sizeof dialog->folder, "%.*s", slash ? (int)(slash - path) + 1 : 0,
             path);
}

void file_dialog_close(file_dialog *dialog) {
    clear_entries(dialog);
    free(dialog->entries.items);
    dialog->entries.items = NULL;
    dialog->entries.capacity = 0;
    dialog->open = false;
}

/* The typed name may be a path of its own, and may start with "~/". */
static bool resolve_name(const file_dialog *dialog, const char *extension,
                         char path[PARAM_TEXT_MAX]) {
    const char *name = dialog->name, *home = getenv("HOME"), *base = dialog->folder;
    if (home && !strncmp(name, "~/", 2))
        base = home, name += 2;
    else if (name[0] == '/')
        base = "", name++;
    return snprintf(path, PARAM_TEXT_MAX, "%s/%s%s", base, name, extension) < PARAM_TEXT_MAX;
}

/* True once a file is chosen. */
static bool submit(file_dialog *dialog, char path[PARAM_TEXT_MAX]) {
    struct stat status;
    bool saving = dialog->request.suggested_name;
    dialog->problem[0] = 0;
    dialog->wants_focus = true;
    if (resolve_name(dialog, "", path) && !stat(path, &status) && S_ISDIR(status.st_mode)) {
        enter_folder(dialog, path);
        return false;
    }
    bool bare = saving && !is_wanted(dialog, dialog->name);
    if (!resolve_name(dialog, bare ? dialog->request.extensions[0] : "", path)) {
        snprintf(dialog->problem, sizeof dialog->problem, "That path is too long.");
        return false;
    }
    if (!saving || stat(path, &status) || !strcmp(dialog->may_replace, dialog->name))
        return true;
    memcpy(dialog->may_replace, dialog->name, sizeof dialog->name);
    snprintf(dialog->problem, sizeof dialog->problem, "%.800s exists. Save again to replace it.",
             strrchr(path, '/') + 1);
    return false;
}

static void show_entry(void *user, size_t index) {
    static const float folder_color[3] = {1, 0.69f, 0.29f}, file_color[3] = {0.4f, 0.43f, 0.5f};
    file_dialog *dialog = user;
    const folder_entry *entry = &dialog->entries.items[index];
    if (!ui_item((int)index, entry->name, !strcmp(entry->name, dialog->name),
                 entry->is_folder ? folder_color : file_color))
        return;
    snprintf(dialog->name, sizeof dialog->name, "%s", entry->name);
    dialog->submit = ui_double_clicked();
}

void file_dialog_show(file_dialog *dialog) {
    if (!dialog->open || !ui_begin_dialog("file", ui_px(560)))
        return;
    ui_text(dialog->request.title, UI_TITLE);
    ui_paragraph(dialog->folder, UI_DIM);
    dialog->submit = false;
    ui_list(dialog->entries.count, 9, show_entry, dialog);
    if (dialog->wants_focus && !ui_is_dragging()) {
        ui_focus_next();
        dialog->wants_focus = false;
    }
    dialog->submit |= ui_text_field("Name or path", dialog->name, sizeof dialog->name);
    if (dialog->problem[0])
        ui_paragraph(dialog->problem, UI_WARNING);
    ui_gap();
    dialog->submit |= ui_button(dialog->request.suggested_name ? "Save" : "Open", ui_px(90), true);
    ui_same_line();
    bool cancelled = ui_button("Cancel", ui_px(90), false) || ui_key_pressed(GLFW_KEY_ESCAPE);

    char path[PARAM_TEXT_MAX];
    bool chosen = dialog->submit && submit(dialog, path);
    ui_end_dialog(chosen || cancelled);
    if (chosen || cancelled)
        file_dialog_close(dialog);
    if (chosen)
        dialog->request.chosen(dialog->request.user, path);
}
