/* Stands between the real sekali binary and its database files, through LD_PRELOAD.
 *
 * It logs each change and each sync, from which disk.rs works out what a power cut would leave,
 * and it fails the call that the control file names. Nothing is really synced. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* These numbers and layouts are repeated in disk.rs. */
enum fault { NONE, POWER_CUT, FULL, FAILS, FAILS_LATE, SYNC_FAILS, CHECKPOINT_FAILS, DIES_IN_SYNC };
enum action { WRITE, TRUNCATE, SYNC, FAILED_SYNC, UNLINK };
static volatile struct { int64_t countdown, fault, sync_micros, ignore_syncs, struck, stall_reads, stalled_reads; } *control;
struct record { int64_t action, file, offset, length; };

static const char *database;
static int log_fd;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* SIGKILL can cut a record short, and whatever was appended after it would then be misread. */
static void drop_torn_record(void) {
    off_t size = lseek(log_fd, 0, SEEK_END), whole = 0;
    struct record record;
    while (pread(log_fd, &record, sizeof record, whole) == sizeof record &&
           whole + (off_t)sizeof record + record.length <= size)
        whole += sizeof record + record.length;
    if (whole < size && syscall(SYS_ftruncate, log_fd, whole) != 0) abort();
}

__attribute__((constructor)) static void set_up(void) {
    database = getenv("DISK_DATABASE");
    log_fd = open(getenv("DISK_LOG"), O_RDWR | O_APPEND | O_CLOEXEC);
    int fd = open(getenv("DISK_CONTROL"), O_RDWR | O_CLOEXEC);
    control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (log_fd < 0 || control == MAP_FAILED) abort();
    drop_torn_record();
}

/* 0 for the database, 1 for its write-ahead log, and -1 for any other file. */
static int file_named(const char *path) {
    size_t length = strlen(database);
    if (strncmp(path, database, length) != 0) return -1;
    return path[length] == '\0' ? 0 : strcmp(path + length, "-wal") == 0 ? 1 : -1;
}

static int file_behind(int fd) {
    char link[32], path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, path, sizeof path - 1) < 0 ? -1 : file_named(path);
}

static void note(enum action action, int file, off_t offset, const void *data, size_t length) {
    struct record record = {action, file, offset, length};
    struct iovec parts[] = {{&record, sizeof record}, {(void *)data, length}};
    if (writev(log_fd, parts, 2) != (ssize_t)(sizeof record + length)) abort();
}

/* Counts a call, and returns the fault that it meets. A full disk stays full. */
static enum fault next_call(enum action action, int file) {
    pthread_mutex_lock(&turn);
    enum fault fault = control->fault;
    if ((fault == SYNC_FAILS || fault == DIES_IN_SYNC) && action != SYNC) fault = NONE;
    if (fault == CHECKPOINT_FAILS && (action != SYNC || file != 0)) fault = NONE;
    if (fault != NONE && --control->countdown <= 0) {
        control->struck = 1 + action;
        if (fault != FULL) control->fault = NONE;
    } else {
        fault = NONE;
    }
    pthread_mutex_unlock(&turn);
    if (fault == POWER_CUT || fault == DIES_IN_SYNC) kill(getpid(), SIGKILL);
    return fault;
}

static int fail(enum fault fault) {
    errno = fault == FULL ? ENOSPC : EIO;
    return -1;
}

ssize_t pwrite64(int fd, const void *data, size_t length, off64_t offset) {
    int file = file_behind(fd);
    if (file < 0) return syscall(SYS_pwrite64, fd, data, length, offset);
    enum fault fault = next_call(WRITE, file);
    if (fault == FAILS) return fail(fault);
    /* A disk that is full still takes bytes in place of others. */
    off_t size = lseek(fd, 0, SEEK_END);
    if (fault == FULL && offset + (off_t)length > size) return fail(fault);
    ssize_t written = syscall(SYS_pwrite64, fd, data, length, offset);
    if (written > 0) note(WRITE, file, offset, data, written);
    return fault == FAILS_LATE ? fail(fault) : written;
}

ssize_t pwrite(int fd, const void *data, size_t length, off_t offset) {
    return pwrite64(fd, data, length, offset);
}

/* Only the pages that hold this text are slow to come, so every other read goes on. */
static const char slow_text[] = "slow to read";

ssize_t pread64(int fd, void *data, size_t length, off64_t offset) {
    ssize_t got = syscall(SYS_pread64, fd, data, length, offset);
    if (got > 0 && control && control->stall_reads && memmem(data, got, slow_text, sizeof slow_text - 1)) {
        __sync_fetch_and_add(&control->stalled_reads, 1);
        while (control->stall_reads) usleep(1000);
    }
    return got;
}

ssize_t pread(int fd, void *data, size_t length, off_t offset) {
    return pread64(fd, data, length, offset);
}

/* Linux reports a failed sync once to each descriptor that has the file open, and not only to the one that met it. */
enum { DESCRIPTORS = 1024 };
static _Atomic int owes_failure[DESCRIPTORS];

static void tell_other_descriptors(int fd, int file) {
    for (int other = 0; other < DESCRIPTORS; other++)
        if (other != fd && file_behind(other) == file) owes_failure[other] = 1;
}

int fsync(int fd) {
    int file = file_behind(fd);
    if (file < 0) return 0;
    /* A negative time stalls the disk until the test changes it. */
    while (control->sync_micros < 0) usleep(1000);
    usleep(control->sync_micros);
    enum fault fault = next_call(SYNC, file);
    int lost = fault == FAILS || fault == SYNC_FAILS || fault == CHECKPOINT_FAILS;
    if (lost) tell_other_descriptors(fd, file);
    if (!control->ignore_syncs) note(lost ? FAILED_SYNC : SYNC, file, 0, NULL, 0);
    if (fd < DESCRIPTORS && atomic_exchange(&owes_failure[fd], 0)) return fail(fault);
    return lost || fault == FAILS_LATE ? fail(fault) : 0;
}

int fdatasync(int fd) { return fsync(fd); }

int ftruncate64(int fd, off64_t size) {
    int file = file_behind(fd), result = syscall(SYS_ftruncate, fd, size);
    if (file >= 0 && result == 0) note(TRUNCATE, file, size, NULL, 0);
    return result;
}

int ftruncate(int fd, off_t size) { return ftruncate64(fd, size); }

int unlink(const char *path) {
    int file = file_named(path), result = unlinkat(AT_FDCWD, path, 0);
    if (file >= 0 && result == 0) note(UNLINK, file, 0, NULL, 0);
    return result;
}
