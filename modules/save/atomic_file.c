#include "save/atomic_file.h"

#include "shoal/world.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#if defined(_WIN32)
#include <io.h>
#include <windows.h>

static bool reach_disk(FILE *file) {
    return _commit(_fileno(file)) == 0;
}

static bool rename_over(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool reach_disk(FILE *file) {
    return fsync(fileno(file)) == 0;
}

/* The new file takes the old one's permissions, and only ever the place of a regular file. The
 * rename lasts once its folder is on the disk too; either name holds a whole file until then. */
static bool rename_over(const char *from, const char *to) {
    struct stat old;
    if (stat(to, &old) == 0 && (!S_ISREG(old.st_mode) || chmod(from, old.st_mode & 0777) != 0)) {
        errno = S_ISREG(old.st_mode) ? errno : S_ISDIR(old.st_mode) ? EISDIR : EINVAL;
        return false;
    }
    if (rename(from, to) != 0)
        return false;
    char folder[4096];
    const char *slash = strrchr(to, '/');
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - to + 1) : 0, to);
    int handle = open(folder, O_RDONLY);
    if (handle >= 0) {
        fsync(handle);
        close(handle);
    }
    return true;
}
#endif

int sh_replace_file(const char *path, const void *bytes, size_t size) {
    char temporary[4096];
    if (snprintf(temporary, sizeof temporary, "%s.%08lx.tmp", path,
                 (unsigned long)(shoal_clock_ns() & 0xFFFFFFFF)) >= (int)sizeof temporary)
        return ENAMETOOLONG;
    FILE *file = fopen(temporary, "wbx");
    if (!file)
        return errno;
    bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && reach_disk(file);
    int error = written ? 0 : errno;
    if (fclose(file) != 0 && !error)
        error = errno;
    if (!error && !rename_over(temporary, path))
        error = errno;
    if (error)
        remove(temporary);
    return error;
}
