#include "source.h"

#include "util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *chosen_folder;

void set_source_folder(const char *folder)
{
    struct stat found;
    if (folder && (stat(folder, &found) != 0 || !S_ISDIR(found.st_mode)))
        die("--sources: %s is no folder", folder);
    chosen_folder = folder;
}

void open_source(struct source *source, const char *file, const char *embedded)
{
    size_t size = strlen(embedded) + 1;
    *source = (struct source){.text = memcpy(allocate(size, 1), embedded, size)};
    snprintf(source->path, sizeof source->path, "%s/%s",
             chosen_folder ? chosen_folder : SAMPLES_FOLDER, file);
    if (chosen_folder)
        reread_source(source);
    else
        stat(source->path, &source->seen);
}

// Looking the path up each time also catches an editor that renames a new file over the old.
// While it is saving, the file may be missing or empty.
bool reread_source(struct source *source)
{
    struct stat now;
    const struct stat *seen = &source->seen;
    if (stat(source->path, &now) != 0 || !S_ISREG(now.st_mode) || now.st_size == 0)
        return false;
    if (now.st_ino == seen->st_ino && now.st_size == seen->st_size &&
        now.st_mtim.tv_sec == seen->st_mtim.tv_sec && now.st_mtim.tv_nsec == seen->st_mtim.tv_nsec)
        return false;
    char *text = read_file(source->path, (size_t)now.st_size);
    if (!text)
        return false;
    free(source->text);
    source->text = text;
    source->seen = now;
    return true;
}
