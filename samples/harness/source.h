// The text of a kernel or shader, which follows its file.
#ifndef SAMPLES_SOURCE_H
#define SAMPLES_SOURCE_H

#include <stdbool.h>
#include <sys/stat.h>

struct source {
    char path[4096];
    char *text; // the owner frees it
    struct stat seen;
};

// With a folder, its files win over the embedded text from the start. With NULL, the source
// tree's files do once they are saved.
void set_source_folder(const char *folder);

void open_source(struct source *source, const char *file, const char *embedded);

// Returns true if the file has been saved since the last call, and `text` is new.
bool reread_source(struct source *source);

#endif
